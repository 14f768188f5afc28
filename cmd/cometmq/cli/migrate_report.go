package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/cometmq/cometmq/migrations/rocketmq"
	"github.com/cometmq/cometmq/openapi/wire"
)

type importReport struct {
	DryRun   bool              `json:"dryRun"`
	Files    []string          `json:"files"`
	Imported []imported        `json:"imported"`
	Notes    []rocketmq.Remark `json:"notes"`
	Skipped  []rocketmq.Remark `json:"skipped"`
	Refused  []rocketmq.Remark `json:"refused"`
}

type imported struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Settings is the request's body, without an account's secret.
	Settings any `json:"settings"`
}

func newImportReport(plan *rocketmq.Plan, stages [][]*put, dryRun bool) importReport {
	r := importReport{
		DryRun: dryRun, Files: plan.Files, Imported: []imported{}, Refused: []rocketmq.Remark{},
		Notes: append([]rocketmq.Remark{}, plan.Notes...), Skipped: append([]rocketmq.Remark{}, plan.Skipped...),
	}
	for _, p := range slices.Concat(stages...) {
		switch {
		case p.refusal != nil:
			r.Refused = append(r.Refused, rocketmq.Remark{Kind: p.kind, Name: p.name, Reason: p.refusal.Detail})
		case p.done || dryRun:
			r.Imported = append(r.Imported, imported{p.kind, p.name, withoutSecret(p.body)})
		}
	}
	return r
}

func withoutSecret(body any) any {
	if account, ok := body.(wire.AccountChange); ok {
		account.Secret = nil
		return account
	}
	return body
}

func (r importReport) print(out io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "Read %s\n", printable(strings.Join(r.Files, ", ")))
	verb := "Imported"
	if r.DryRun {
		verb = "Would import"
	}
	counts := map[string]int{}
	items := make([]rocketmq.Remark, len(r.Imported))
	for i, item := range r.Imported {
		counts[item.Kind]++
		items[i] = rocketmq.Remark{Kind: item.Kind, Name: item.Name}
	}
	for _, section := range []struct {
		title   string
		remarks []rocketmq.Remark
	}{{verb, items}, {"Skipped", r.Skipped}, {"Notes", r.Notes}, {"Refused by the server", r.Refused}} {
		if len(section.remarks) > 0 {
			fmt.Fprintf(&text, "\n%s:\n", section.title)
		}
		for _, remark := range section.remarks {
			line := fmt.Sprintf("  %s\t%s\t%s", remark.Kind, printable(remark.Name), printable(remark.Reason))
			fmt.Fprintln(&text, strings.TrimSuffix(line, "\t"))
		}
	}
	var totals []string
	for _, kind := range []string{"topic", "group", "subscription", "account"} {
		totals = append(totals, counted(counts[kind], kind))
	}
	fmt.Fprintf(&text, "\n%s %s; skipped %d.\n", verb, strings.Join(totals, ", "), len(r.Skipped))

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(table, text.String()); err != nil {
		return err
	}
	return table.Flush()
}
