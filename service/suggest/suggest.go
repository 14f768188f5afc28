// Package suggest helps an error point at its cause: the name that was probably meant, or the place in a text.
package suggest

import "strings"

// maxCompared bounds the work that one long name can cause.
const maxCompared = 64

// Nearest returns the known name most like name, or "" if known is empty. likely reports
// whether the two are so alike that name is probably a slip. Ties go to the earlier name.
func Nearest(name string, known []string) (nearest string, likely bool) {
	typed := fold(name)
	best := -1
	for _, candidate := range known {
		folded := fold(candidate)
		edits := distance(typed, folded)
		// An edit costs more than a missing or surplus ending: delay means delayMs, not deliverAt.
		cost, alike := 4*edits, edits <= max(1, len(folded)/4)
		if min(len(typed), len(folded)) >= 3 && (strings.Contains(folded, typed) || strings.Contains(typed, folded)) {
			cost, alike = min(cost, 2+edits), alike || 2*edits <= max(len(typed), len(folded))
		}
		if best < 0 || cost < best {
			best, nearest, likely = cost, candidate, alike
		}
	}
	return nearest, likely
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(name string) string {
	return separators.Replace(strings.ToLower(name[:min(len(name), maxCompared)]))
}

// distance counts the insertions, deletions, substitutions and swaps of neighbours between a and b.
func distance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			substitute := previous[j-1]
			if a[i-1] != b[j-1] {
				substitute++
			}
			row[j] = min(substitute, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}
