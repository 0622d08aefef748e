package main

// The top of the report: what was taken as the list, and what was left for another run.

import (
	"fmt"
	"slices"
	"strings"
)

func quote(text string) string { return "“" + escape(clip(oneLine(text), 60)) + "”" }

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func describeLists(taken, others []list, all []*reference, counts []int, renumbered bool) string {
	var text strings.Builder
	for i, l := range taken {
		some := all[:counts[i]]
		if all = all[counts[i]:]; len(some) == 0 {
			continue
		}
		amount := counted(len(some), "reference")
		if l.whole {
			fmt.Fprintf(&text, "The whole text was taken as the list: %s.\n\n", amount)
			continue
		}
		place := "with no heading"
		if l.heading != "" {
			place = "under " + quote(l.heading)
		}
		fmt.Fprintf(&text, "Taken as the list: %s %s, from %s to %s.", amount, place, quote(some[0].text), quote(some[len(some)-1].text))
		if l.next != "" {
			fmt.Fprintf(&text, " It ends before %s.", quote(l.next))
		}
		if l.passedOver != nil {
			fmt.Fprintf(&text, " Passed over within it: %s, starting with %s.", counted(len(l.passedOver), "passage"), quote(l.passedOver[0]))
		}
		text.WriteString("\n\n")
	}
	if renumbered {
		text.WriteString("This report numbers the references of all lists in one sequence.\n\n")
	}
	for _, l := range others {
		fmt.Fprintf(&text, "Not taken: what looks like another list, starting with %s. To check it, give it as the task.\n\n", quote(l.entries[0]))
	}
	return text.String()
}

// describeLeft returns a notice for the top of the report, and for its end a list that serves as the next task.
func describeLeft(findings []finding) (notice, rest string) {
	var labels, lines, causes []string
	byCause := map[string][]string{}
	for _, f := range findings {
		if f.cause == nil {
			continue
		}
		cause := escape(reason(f.cause)) + remedy(f.cause)
		if !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
		byCause[cause] = append(byCause[cause], f.ref.label)
		// Each line starts with its number, so none can close the code block.
		labels, lines = append(labels, f.ref.label), append(lines, "["+f.ref.label+"] "+f.ref.text)
	}
	if labels == nil {
		return "", ""
	}
	notice = fmt.Sprintf("**Not finished: %d of %s left.** To go on, copy the list under “Left to check”, at the end of this report, "+
		"and give it as the task of a new run.\n\n", len(labels), counted(len(findings), "reference"))
	for _, cause := range causes {
		notice += "- Left " + ranges(byCause[cause]) + ": " + cause + "\n"
	}
	return notice + "\n", "\n## Left to check\n\n" + advice[unchecked] + "\n\n```text\n" + strings.Join(lines, "\n") + "\n```\n"
}

func remedy(err error) string {
	switch {
	case allowanceSpent(err):
		return " Wait until midnight UTC, or add a free OpenAlex API key, which raises it."
	case searchPaused(err):
		return " Wait a minute, or add a free OpenAlex API key."
	case status(err) == 429 || status(err) >= 500:
		return " Wait a minute first."
	}
	return ""
}
