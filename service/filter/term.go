package filter

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// term is a compiled part of an expression, with a source for each type that it can be read as.
// A property can be read as all three, a literal as its own, and NULL as none.
type term struct {
	pos       lexer.Position
	text      textSource
	number    numberSource
	condition condition
	// isLiteral means that the sources ignore their message.
	isLiteral bool
}

func (t term) isProperty() bool { return t.text != nil && t.number != nil }

func (t term) isNull() bool { return t.text == nil && t.number == nil && t.condition == nil }

func (t term) refuse(reason string) error { return participle.Errorf(t.pos, "%s", reason) }

func (t term) asCondition() (condition, error) {
	if t.condition == nil {
		return nil, t.refuse("a condition is needed here, such as a = 1")
	}
	return t.condition, nil
}

func (t term) asNumber() (numberSource, error) {
	if t.number == nil {
		return nil, t.refuse("a number or a property is needed here: only numbers have an order")
	}
	return t.number, nil
}

func (t term) asLiteralText() (string, error) {
	if !t.isLiteral || t.text == nil {
		return "", t.refuse("a string in single quotes is needed here")
	}
	text, _ := t.text(nil)
	return text, nil
}

func (o *operand) compile() (term, error) {
	negative := strings.Count(strings.Join(o.Signs, ""), "-")%2 == 1
	if o.Number != "" {
		return numberLiteral(o.Pos, o.Number, negative)
	}
	t, err := o.compileUnsigned()
	if err != nil || len(o.Signs) == 0 {
		return t, err
	}
	unsigned := t.number
	if unsigned == nil {
		return t, t.refuse("only a number or a property takes a sign")
	}
	signed := term{pos: o.Pos, number: unsigned, isLiteral: t.isLiteral}
	if negative {
		signed.number = func(m Message) (number, bool) { n, ok := unsigned(m); return n.negated(), ok }
	}
	return signed, nil
}

func (o *operand) compileUnsigned() (term, error) {
	t := term{pos: o.Pos, isLiteral: true}
	switch {
	case o.Group != nil:
		return o.Group.compile()
	case o.Name != "":
		source := property(o.Name)
		isTrue := source.test(func(text string) bool { return strings.EqualFold(text, "true") })
		return term{pos: o.Pos, text: source, number: source.asNumber(), condition: isTrue}, nil
	case o.Text != "":
		text := strings.ReplaceAll(o.Text[1:len(o.Text)-1], "''", "'")
		t.text = func(Message) (string, bool) { return text, true }
	case o.Constant != "NULL":
		value := truthOf(o.Constant == "TRUE")
		t.condition = func(Message) truth { return value }
	}
	return t, nil
}

func numberLiteral(pos lexer.Position, digits string, negative bool) (term, error) {
	digits = strings.TrimRight(digits, "lL")
	if negative {
		digits = "-" + digits
	}
	n, ok := parseNumber(digits)
	t := term{pos: pos, number: func(Message) (number, bool) { return n, true }, isLiteral: true}
	mantissa, _, _ := strings.Cut(strings.ToLower(digits), "e")
	overflows := !ok || !n.isWhole && !strings.ContainsAny(digits, ".eE")
	underflows := !n.isWhole && n.float == 0 && strings.ContainsAny(mantissa, "123456789")
	if overflows || underflows {
		return t, t.refuse("this number does not fit in 64 bits")
	}
	return t, nil
}
