package filter

import (
	"errors"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

type fields map[string]string

func (f fields) Tag() string                         { return f["tag"] }
func (f fields) Property(name string) (string, bool) { v, ok := f[name]; return v, ok }

var sample = fields{
	"tag": "paid", "n": "5", "m": "10", "half": "1.5", "word": "it's", "flag": "TRUE", "zero": "0",
	"big": "9007199254740993", "nan": "NaN", "empty": "", "$_1": "x", "five": "5.0", "android": "1",
}

func TestSQLResults(t *testing.T) {
	for want, expressions := range map[truth][]string{
		yes: {
			"n = 5", "5 = n", "n = 5.0", "n = 5L", "n <> 4", "n != 4", "n >= 5 and n <= 5", "zero = 0.0", "half > 1", "half = 15e-1",
			"half <> 1", "half > .5", "n < m", "five <> n", "-n = -5", "- -n = +5", "n between 5 and 6", "n not between 6 and 7",
			"n BETWEEN zero AND m AND m = 10", "TAGS = 'paid'", "TAGS in ('a', 'paid')", "TAGS not in ('a')", "word = 'it''s'",
			"word contains '''' AND word startswith 'it' AND word endswith 's'", "word NOT CONTAINS 'x'", "flag = true", "flag",
			"word = FALSE", "gone IS NULL", "empty is not null", "N is null", "NOT n > 6", "NOT (n > 6)", "not not n = 5",
			"gone = 1 OR n = 5", "word > 1 OR n = 5", "n = 1 AND n = 2 OR n = 5", "big = 9007199254740993", "big > 9007199254740992.0",
			"n > -9223372036854775808", "$_1 = 'x'", "n > 1 = TRUE", "TRUE", "(n) = (5)", "android = 1", "n = 5 -- five", "/* c */ n = 5",
			"NOT (gone = 1 AND n = 4)",
		},
		no: {
			"n = 4", "big = 9007199254740992", "n = '5.0'", "TAGS = 'Paid'", "gone = 1 AND n = 4", "n IS NULL", "NOT n = 5 AND n = 5",
			"n = 1 AND (n = 2 OR n = 5)", "word not endswith 's'", "word",
		},
		unknown: {
			"gone = 1", "gone <> 1", "gone NOT IN ('a')", "NOT gone = 'a'", "gone not contains 'a'", "word > 1", "NOT word = 1",
			"nan <> 1", "empty = 0", "gone = n", "gone = FALSE", "gone = 1 AND n = 5", "gone = 1 OR n = 4", "gone not between 1 and 2",
		},
	} {
		for _, sql := range expressions {
			f, err := Compile("", sql)
			if err != nil {
				t.Errorf("%s: %v", sql, err)
			} else if got := f.condition(sample); got != want || f.Match(sample) != (want == yes) {
				t.Errorf("%s is %d, want %d", sql, got, want)
			}
		}
	}
}

func TestARefusalGivesItsPositionAndCause(t *testing.T) {
	for sql, want := range map[string]string{
		"a = ":                    "position 5: the filter ends too early",
		" ":                       "position 2: the filter ends too early",
		"a = NULL":                "position 5: nothing equals NULL",
		"a > 'x'":                 "position 5: a number",
		"a <= TRUE":               "position 6: a number",
		"a between 3 and 1":       "position 11: BETWEEN takes the lower",
		"a = 9223372036854775808": "position 5: this number",
		"a = 1e999":               "position 5: this number",
		"a = 1e-999":              "position 5: this number",
		"a in (1)":                "position 7: a string",
		"a in ()":                 `position 7: ")"`,
		"'a' in ('a')":            "position 1: IN needs",
		"a contains b":            "position 12: a string",
		"a like 'x%'":             "position 3: there is no LIKE",
		"a + 1 = 2":               `position 3: "+"`,
		"a = 'é' and b = 'x":      "position 17: this string has no closing quote",
		"a = 1 /* b /* c":         "position 7: this comment has no closing",
		`a = "x"`:                 "position 5: strings take single quotes",
		"(a = 1":                  "position 7: the filter ends",
		"a == 1":                  `position 4: "="`,
		"a = 1 and 2":             "position 11: a condition",
		"5":                       "position 1: a condition",
		"TRUE = 1":                "position 8: a truth value",
		"a not null":              `position 7: "NULL"`,
		"in = 1":                  `position 1: "IN"`,
	} {
		if _, err := Compile("", sql); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", sql, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("(", n) + "a = 1" + strings.Repeat(")", n) }
	if _, err := (Limits{}).Compile("", nested(50)+" AND "+nested(50)); err != nil {
		t.Error(err)
	}
	for _, sql := range []string{nested(51), strings.Repeat("NOT ", 51) + "a", strings.Repeat("not (", 26), strings.Repeat("a OR ", 2000) + "a"} {
		if _, err := (Limits{}).Compile("", sql); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%.20s... gave %v", sql, err)
		}
	}
	if _, err := Compile("", nested(51)); err != nil {
		t.Errorf("a stored filter must outlive the limits: %v", err)
	}
}

func TestTagLists(t *testing.T) {
	for list, want := range map[string]bool{"": true, "*": true, "paid": true, " a ||paid|| ": true, "a || *": false, "pai": false, "a | paid": false} {
		f, err := Compile(list, "")
		if err != nil || f.Match(sample) != want || f.MayMatch(TagHash("paid")) != want {
			t.Errorf("%q: error %v, want a match of %v", list, err, want)
		}
	}
	if _, err := Compile(" || ", ""); err == nil {
		t.Error("a list of no tags was accepted")
	}
	if _, err := Compile("a", "a = 1"); err == nil {
		t.Error("both kinds at once were accepted")
	}
}

func TestACollidingTagIsNotDelivered(t *testing.T) {
	seen := map[uint32]string{}
	for i := 0; ; i++ {
		tag := strconv.Itoa(i)
		if twin, ok := seen[TagHash(tag)]; ok {
			f, _ := Compile(twin, "")
			if !f.MayMatch(TagHash(tag)) || f.Match(fields{"tag": tag}) {
				t.Fatalf("%s and %s share a hash and were not told apart", twin, tag)
			}
			return
		}
		seen[TagHash(tag)] = tag
	}
}

func FuzzTagList(f *testing.F) {
	f.Add(" a ||paid|| ", "paid")
	f.Add("*", "")
	f.Fuzz(func(t *testing.T, list, tag string) {
		compiled, err := Compile(list, "")
		if err != nil || !compiled.Match(fields{"tag": tag}) {
			return
		}
		if !compiled.MayMatch(TagHash(tag)) || compiled != nil && (tag == "" || !strings.Contains(list, tag)) {
			t.Fatalf("%q matches %q, which it does not name or rules out by its hash", list, tag)
		}
	})
}

func FuzzSQL(f *testing.F) {
	for _, seed := range []string{"n between 1 and 9 or not flag", "TAGS in ('a','b') and -half <= 1e3", "(word contains 'x') is null", "'"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		plain, err := Limits{}.Compile("", sql)
		var fault *Error
		if err != nil && (!errors.As(err, &fault) || fault.Position > utf8.RuneCountInString(sql)+1) {
			t.Fatalf("the error %v has no place in the filter", err)
		}
		if plain == nil {
			return
		}
		negated, err := Compile("", "NOT ("+sql+"\n)")
		if err != nil || negated.condition(sample) != plain.condition(sample).not() {
			t.Fatalf("its negation disagrees: %v", err)
		}
	})
}
