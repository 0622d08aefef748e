package main

// Drawing in SVG, with untrusted text kept as text.

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	chartWidth = 460 // Narrow enough to be read on a phone.
	margin     = 16
	plotTop    = 44
	fontSize   = 14
)

// A chart has its own background, so it can be read whether or not the viewer picks the page's scheme.
type paint struct{ class, light, dark string }

var (
	paper    = paint{"paper", "#ffffff", "#1b1d21"}
	ink      = paint{"ink", "#1f2328", "#e8eaed"}
	faint    = paint{"faint", "#5c6570", "#a3abb5"}
	track    = paint{"track", "#eceff2", "#30343b"}
	positive = paint{"positive", "#2b6cb0", "#6aa9e9"}
	negative = paint{"negative", "#c05621", "#f0975a"}
)

func (p paint) String() string { return fmt.Sprintf(`class="%s" fill="%s"`, p.class, p.light) }

type drawing struct{ strings.Builder }

func (d *drawing) text(x, y float64, anchor string, p paint, text string) {
	fmt.Fprintf(d, `<text x="%.1f" y="%.1f" text-anchor="%s" %s>%s</text>`+"\n", x, y, anchor, p, xmlText(text))
}

func (d *drawing) box(left, right, top, height float64, p paint) {
	fmt.Fprintf(d, `<rect x="%.1f" y="%.1f" width="%.1f" height="%g" %s/>`+"\n", left, top, right-left, height, p)
}

func (d *drawing) dot(x, y float64) {
	fmt.Fprintf(d, `<circle cx="%.1f" cy="%.1f" r="2.5" %s/>`+"\n", x, y, positive)
}

func (d *drawing) polyline(points string) {
	const style = `fill="none" stroke-width="1.75" stroke-linejoin="round"`
	fmt.Fprintf(d, `<polyline points="%s" stroke="%s" %s/>`+"\n", strings.TrimSpace(points), positive.light, style)
}

// finish puts the title above what is drawn, and the notes below it.
func (d *drawing) finish(s series, bottom float64) string {
	for _, note := range s.notes {
		d.text(margin, bottom+14, "start", faint, note)
		bottom += 20
	}
	dark := "polyline{stroke:" + positive.dark + "}"
	for _, p := range []paint{paper, ink, faint, track, positive, negative} {
		dark += "." + p.class + "{fill:" + p.dark + "}"
	}
	const boldWidth = (chartWidth - 2*margin) / 1.15
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]g" viewBox="0 0 %[1]d %[2]g" font-family="system-ui, sans-serif" font-size="%[3]d">
<title>%[4]s</title>
<style>@media (prefers-color-scheme:dark){%[5]s}</style>
<rect width="%[1]d" height="%[2]g" %[6]s/>
<text x="%[7]d" y="28" font-weight="600" %[8]s>%[4]s</text>
%[9]s</svg>
`, chartWidth, bottom+8, fontSize, xmlText(fitted(oneLine(s.title), boldWidth)), dark, paper, margin, ink, d.String())
}

// xmlText takes one line. It replaces the two characters left that XML forbids.
func xmlText(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\ufffe", "\ufffd", "\uffff", "\ufffd").Replace(text)
}

// scale maps low to from, and high to to.
func scale(low, high, from, to float64) func(float64) float64 {
	return func(value float64) float64 { return from + (value-low)/(high-low)*(to-from) }
}

// textWidth is a generous guess, as the viewer chooses the font.
func textWidth(text string) (width float64) {
	for _, r := range text {
		switch {
		case r >= 0x1f000:
			width += 1.3
		case r >= 0x2000 || strings.ContainsRune("MWmw@%", r):
			width += 1
		case strings.ContainsRune(" .,:;'-()fijlrt", r):
			width += 0.4
		case unicode.IsLower(r) || unicode.IsDigit(r):
			width += 0.64
		default:
			width += 0.8
		}
	}
	return width * fontSize
}

// fitted drops the middle of a long text, since like names tend to differ at one end.
func fitted(text string, width float64) string {
	runes := []rune(text)
	for kept := min(len(runes)/2, 50); textWidth(text) > width && kept > 0; kept-- {
		text = string(runes[:kept]) + "…" + string(runes[len(runes)-kept:])
	}
	return text
}

// figureWriter gives all figures the same decimals: as few as are exact, or else
// two or more, enough to show the smallest figure and the spread to three digits.
func figureWriter(figures []float64) func(float64) string {
	low, high := slices.Min(figures), slices.Max(figures)
	decimals, finest := 0, high-low
	for _, figure := range figures {
		if figure != 0 {
			finest = min(finest, math.Abs(figure))
		}
	}
	inexact := func(figure float64) bool {
		shifted := figure * math.Pow10(decimals)
		return math.Abs(shifted-math.Round(shifted)) > math.Abs(shifted)/1e13
	}
	for slices.ContainsFunc(figures, inexact) && (decimals < 2 || finest*math.Pow10(decimals) < 100) {
		decimals++
	}
	return func(figure float64) string {
		if decimals > 8 || max(high, -low) >= 1e15 {
			return strconv.FormatFloat(figure, 'g', 6, 64)
		}
		digits := strconv.FormatFloat(math.Abs(figure), 'f', decimals, 64)
		whole, _, _ := strings.Cut(digits, ".")
		count, _ := strconv.ParseInt(whole, 10, 64)
		if digits = grouped(count) + digits[len(whole):]; figure < 0 {
			return "−" + digits
		}
		return digits
	}
}
