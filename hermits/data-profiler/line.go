package main

// A line over time.

import (
	"fmt"
	"math"
	"slices"
)

const (
	plotBottom = plotTop + 210
	maxDots    = 60
)

// timeline gives the dated points, oldest first. A ranking of dates, such as the five best days, is no timeline.
func timeline(s series) (points []point, ok bool) {
	for _, p := range s.points {
		if !p.absent && p.date.IsZero() {
			return nil, false
		} else if !p.absent {
			points = append(points, p)
		}
	}
	byDate := func(a, b point) int { return a.date.Compare(b.date) }
	if !slices.IsSortedFunc(points, byDate) {
		slices.Reverse(points)
	}
	figures := figuresOf(points)
	return points, !s.ranked && slices.IsSortedFunc(points, byDate) && len(figures) > 2 &&
		slices.Min(figures) < slices.Max(figures) && points[0].seconds() < points[len(points)-1].seconds()
}

func (p point) seconds() float64 { return float64(p.date.Unix()) }

func line(s series, points []point) string {
	ticks := ticksFor(figuresOf(points))
	low, high := ticks[0], ticks[len(ticks)-1]
	write := figureWriter(ticks)
	left := margin + 8 + max(textWidth(write(low)), textWidth(write(high)))
	x := scale(points[0].seconds(), points[len(points)-1].seconds(), left+4, chartWidth-margin-4)
	y := scale(low, high, plotBottom, plotTop+8)

	var d drawing
	for _, tick := range ticks {
		rule := track
		if tick == 0 {
			rule = faint
		}
		d.box(left, chartWidth-margin, y(tick)-0.5, 1, rule)
		d.text(left-8, y(tick)+5, "end", faint, write(tick))
	}
	d.dates(points, x)

	stretches := stretchesOf(points)
	few := len(points) <= maxDots
	scattered := !few && len(stretches) > len(points)/4 // Dots read better than many scraps of line.
	for _, stretch := range stretches {
		var path string
		for _, p := range stretch {
			path += fmt.Sprintf("%.1f,%.1f ", x(p.seconds()), y(p.figure))
			if few || scattered || len(stretch) == 1 {
				d.dot(x(p.seconds()), y(p.figure))
			}
		}
		if !scattered {
			d.polyline(path)
		}
	}

	if low > 0 || high < 0 {
		s.notes = append(s.notes, "The axis does not reach 0.")
	}
	if len(stretches) > 1 || len(figuresOf(points)) < len(points) {
		s.notes = append(s.notes, "A gap is a time with no figure.")
	}
	if undated := len(s.points) - len(points); undated > 0 {
		s.notes = append(s.notes, "Not drawn: "+plural(int64(undated), "row")+" with no date.")
	}
	return d.finish(s, plotBottom+32)
}

// dates labels the last point, the first, and those between that have room, in the result's own words.
func (d *drawing) dates(points []point, x func(float64) float64) {
	place := func(p point) (from, to float64) {
		width := textWidth(p.label)
		from = min(max(x(p.seconds())-width/2, margin), chartWidth-margin-width)
		return from, from + width
	}
	free := 0.0
	lastFrom, _ := place(points[len(points)-1])
	for i, p := range points {
		if from, to := place(p); i == len(points)-1 || from >= free && to+margin <= lastFrom {
			d.box(x(p.seconds())-0.5, x(p.seconds())+0.5, plotBottom, 6, faint)
			d.text((from+to)/2, plotBottom+22, "middle", faint, p.label)
			free = to + margin
		}
	}
}

// stretchesOf breaks the line at a NULL and where dates are missing, as a line there would make figures up.
func stretchesOf(points []point) (stretches [][]point) {
	var steps []float64
	for i, p := range points[1:] {
		steps = append(steps, p.seconds()-points[i].seconds())
	}
	// The lower quartile is the usual step even if many dates are missing. The half allows for uneven months.
	longest := 1.5 * slices.Sorted(slices.Values(steps))[len(steps)/4]
	for i, p := range points {
		if p.isNull() {
			continue
		}
		if i == 0 || points[i-1].isNull() || steps[i-1] > longest {
			stretches = append(stretches, nil)
		}
		stretches[len(stretches)-1] = append(stretches[len(stretches)-1], p)
	}
	return stretches
}

// ticksFor gives round numbers that span the figures, and 0 too, unless that would flatten the line.
func ticksFor(figures []float64) (ticks []float64) {
	low, high := slices.Min(figures), slices.Max(figures)
	size := max(high, -low)
	// Figures that differ only by rounding noise should look level.
	if spread := high - low; spread > size/4 || spread < size/1e9 {
		low, high = min(low, 0), max(high, 0)
	}
	unit := math.Pow(10, math.Floor(math.Log10((high-low)/5)))
	step := unit
	for _, times := range []float64{2, 5, 10} {
		if (high-low)/step > 5 {
			step = unit * times
		}
	}
	for n := int64(math.Floor(low / step)); n <= int64(math.Ceil(high/step)); n++ {
		ticks = append(ticks, float64(n)*step)
	}
	return ticks
}
