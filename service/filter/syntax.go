package filter

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar, loosest binding first.

type disjunction struct {
	Terms []*conjunction `parser:"@@ ('OR' @@)*"`
}

type conjunction struct {
	Terms []*negation `parser:"@@ ('AND' @@)*"`
}

type negation struct {
	Negated *negation `parser:"'NOT' @@"`
	Plain   *equality `parser:"| @@"`
}

type equality struct {
	Left  *comparison     `parser:"@@"`
	Tests []*equalityTest `parser:"@@*"`
}

type equalityTest struct {
	Operator string      `parser:"( @('=' | '<>' | '!=')"`
	Right    *comparison `parser:"  @@ )"`
	NotNull  bool        `parser:"| 'IS' @'NOT'? 'NULL'"`
}

type comparison struct {
	Left *operand        `parser:"@@"`
	Test *comparisonTest `parser:"@@?"`
}

type comparisonTest struct {
	Operator string     `parser:"( @('<=' | '>=' | '<' | '>')"`
	Right    *operand   `parser:"  @@ )"`
	Not      bool       `parser:"| @'NOT'?"`
	Between  []*operand `parser:"( 'BETWEEN' @@ 'AND' @@"`
	In       []*operand `parser:"| 'IN' '(' @@ (',' @@)* ')'"`
	TextTest string     `parser:"| @('CONTAINS' | 'STARTSWITH' | 'ENDSWITH')"`
	Text     *operand   `parser:"  @@ )"`
}

type operand struct {
	Pos      lexer.Position
	Signs    []string     `parser:"@('+' | '-')*"`
	Number   string       `parser:"( @Number"`
	Text     string       `parser:"| @Text"`
	Constant string       `parser:"| @('TRUE' | 'FALSE' | 'NULL')"`
	Name     string       `parser:"| @Name"`
	Group    *disjunction `parser:"| '(' @@ ')' )"`
}

// The parser is built on first use, so that a broker without SQL filters never pays for it.
var sqlParser = sync.OnceValue(func() *participle.Parser[disjunction] {
	tokens := lexer.MustSimple([]lexer.SimpleRule{
		{Name: "space", Pattern: `\s+|--[^\r\n]*|/\*(?s:.*?)\*/`},
		// It takes all the rest, or each later /* would be searched to the end again.
		{Name: "OpenComment", Pattern: `/\*(?s:.*)`},
		{Name: "Text", Pattern: `'(?:[^']|'')*'`},
		{Name: "Number", Pattern: `(?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+|[1-9]\d*[lL]?|0`},
		{Name: "Name", Pattern: `[A-Za-z_$][A-Za-z0-9_$]*`},
		{Name: "Symbol", Pattern: `<>|!=|<=|>=|[-+=<>(),]`},
		{Name: "Keyword", Pattern: `\x00\b\B`}, // Never matches: markKeyword gives this type.
		{Name: "Stray", Pattern: `(?s:.)`},
	})
	return participle.MustBuild[disjunction](participle.Lexer(tokens), participle.UseLookahead(0),
		participle.Map(markKeyword(tokens.Symbols()["Keyword"]), "Name"))
})

func parse(sql string, maxNesting int) (*disjunction, error) {
	tokens, err := sqlParser().Lex("", strings.NewReader(sql))
	if err == nil {
		err = checkNesting(tokens, maxNesting)
	}
	var tree *disjunction
	if err == nil {
		tree, err = sqlParser().ParseString("", sql)
	}
	var unexpected *participle.UnexpectedTokenError
	if errors.As(err, &unexpected) {
		return nil, participle.Errorf(unexpected.Unexpected.Pos, "%s", describe(unexpected.Unexpected))
	}
	return tree, err
}

// checkNesting runs before the parser, whose recursion it bounds.
func checkNesting(tokens []lexer.Token, limit int) error {
	var open []int // The depth outside each open bracket.
	depth, negations := 0, 0
	for _, token := range tokens {
		switch token.Value {
		case "NOT":
			negations++
		case "(":
			open = append(open, depth)
			depth, negations = depth+negations+1, 0
		case ")":
			if last := len(open) - 1; last >= 0 {
				depth, open = open[last], open[:last]
			}
		default:
			negations = 0
		}
		if depth+negations > limit {
			return participle.Errorf(token.Pos, "the filter nests deeper than the limit of %d", limit)
		}
	}
	return nil
}

func describe(token lexer.Token) string {
	switch {
	case token.EOF():
		return "the filter ends too early"
	case token.Value == "'":
		return "this string has no closing quote"
	case strings.HasPrefix(token.Value, "/*"):
		return "this comment has no closing */"
	case token.Value == `"`:
		return "strings take single quotes, as in 'text'"
	case strings.ToUpper(token.Value) == "LIKE":
		return "there is no LIKE; use CONTAINS, STARTSWITH or ENDSWITH"
	}
	return fmt.Sprintf("%.40q is not expected here", token.Value)
}

// positioned turns a parser's byte offset into the position that a person counts.
func positioned(sql string, err error) *Error {
	var fault participle.Error
	if !errors.As(err, &fault) {
		return &Error{Reason: err.Error()}
	}
	offset := min(fault.Position().Offset, len(sql))
	return &Error{Position: utf8.RuneCountInString(sql[:offset]) + 1, Reason: fault.Message()}
}

// markKeyword makes keywords of the names that are, in any letter case.
func markKeyword(keyword lexer.TokenType) participle.Mapper {
	return func(token lexer.Token) (lexer.Token, error) {
		switch word := strings.ToUpper(token.Value); word {
		case "AND", "OR", "NOT", "IS", "NULL", "TRUE", "FALSE", "BETWEEN", "IN", "CONTAINS", "STARTSWITH", "ENDSWITH":
			token.Type, token.Value = keyword, word
		}
		return token, nil
	}
}
