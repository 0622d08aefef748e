package main

// A bar for each category, in the query's order.

import "slices"

const (
	maxBars   = 20
	barPitch  = 38
	barHeight = 12
)

// bars sets each label above its bar, where a long one has room, even on a phone.
func bars(s series) (svg string, ok bool) {
	if len(s.points) > maxBars {
		return "", false
	}
	figures := figuresOf(s.points)
	x := scale(min(0, slices.Min(figures)), max(0, slices.Max(figures)), margin, chartWidth-margin)
	write := figureWriter(figures)

	var d drawing
	seen := map[string]bool{}
	for i, p := range s.points {
		top, figure := float64(plotTop+i*barPitch), "NULL"
		if !p.isNull() {
			figure = write(p.figure)
		}
		label := fitted(p.label, chartWidth-3*margin-textWidth(figure))
		if seen[label] {
			return "", false // Shortened, two labels could not be told apart.
		}
		seen[label] = true
		d.text(margin, top+12, "start", inkUnless(p.absent), label)
		d.text(chartWidth-margin, top+12, "end", inkUnless(p.isNull()), figure)

		d.box(margin, chartWidth-margin, top+18, barHeight, track)
		if p.figure > 0 {
			d.box(x(0), max(x(p.figure), x(0)+1), top+18, barHeight, positive)
		} else if p.figure < 0 {
			d.box(min(x(p.figure), x(0)-1), x(0), top+18, barHeight, negative)
		}
		if slices.Min(figures) < 0 {
			d.box(x(0)-0.5, x(0)+0.5, top+16, barHeight+4, ink)
		}
	}
	return d.finish(s, float64(plotTop+len(s.points)*barPitch)), true
}

func inkUnless(missing bool) paint {
	if missing {
		return faint
	}
	return ink
}
