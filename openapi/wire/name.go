package wire

import (
	"strings"
	"unicode/utf8"
)

// MaxNameLength bounds the names of topics, groups, brokers and accounts.
const MaxNameLength = 127

// Each group has two system topics, named by these prefixes and the group's name.
const (
	RetryTopicPrefix      = "%RETRY%"
	DeadLetterTopicPrefix = "%DLQ%"
)

// ReplyTopicSuffix follows the cluster's name in that of the topic which holds the stored replies.
const ReplyTopicSuffix = "_REPLY_TOPIC"

// CheckName returns an *Error unless name is 1 to 127 of letters, digits and _ - . |
// and not only dots. kind says what is named, such as "group".
func CheckName(kind, name string) error {
	if name == "" {
		return Invalid("the %s name is empty", kind)
	}
	onlyDots := true
	for i := range len(name) {
		switch b := name[i]; {
		case b == '.':
		case 'a' <= b && b <= 'z', 'A' <= b && b <= 'Z', '0' <= b && b <= '9', b == '_', b == '-', b == '|':
			onlyDots = false
		default:
			bad, _ := utf8.DecodeRuneInString(name[i:])
			return Invalid("%s name %.140q contains %q; use letters, digits and _ - . |", kind, name, bad)
		}
	}
	if len(name) > MaxNameLength {
		return Invalid("the %s name has %d characters; the limit is %d", kind, len(name), MaxNameLength)
	}
	if onlyDots {
		return Invalid("%s name %q is only dots; add a letter or digit", kind, name)
	}
	return nil
}

// CheckTopicName is CheckName for a topic that is to be read: it also accepts a group's system topics.
func CheckTopicName(name string) error {
	if group, ok := SystemTopicGroup(name); ok {
		return CheckName("group", group)
	}
	return CheckName("topic", name)
}

// SystemTopicGroup returns the group whose retry or dead-letter topic this is.
func SystemTopicGroup(topic string) (group string, ok bool) {
	if group, ok = strings.CutPrefix(topic, RetryTopicPrefix); ok {
		return group, true
	}
	if group, ok = strings.CutPrefix(topic, DeadLetterTopicPrefix); ok {
		return group, true
	}
	return "", false
}
