package frame

// Need is what a caller must be allowed when access control is on. An admin meets
// every need but NeedPeer.
type Need uint8

const (
	// NeedAdmin is the zero value, so that a route which says nothing is closed.
	NeedAdmin Need = iota
	// NeedNothing is for the health routes and the console's static files only.
	NeedNothing
	// NeedAccount admits any account. The handler shows it only what Call.Caller may see.
	NeedAccount
	// NeedPublish is PUB on {topic}.
	NeedPublish
	// NeedRead is SUB on {topic}.
	NeedRead
	// NeedTopic is PUB or SUB on {topic}: for its settings and route, never its messages, offsets or groups.
	NeedTopic
	// NeedGroup is SUB on {group}. The handler leaves out the topics that the caller may not read.
	NeedGroup
	// NeedConsume is SUB on both {group} and {topic}.
	NeedConsume
	// NeedPeer is the cluster secret, whether access control is on or off.
	NeedPeer
)

// String describes the need for documentation.
func (n Need) String() string {
	return [...]string{
		"admin", "none", "any account", "PUB on the topic", "SUB on the topic", "PUB or SUB on the topic",
		"SUB on the group", "SUB on the group and the topic", "cluster secret",
	}[n]
}

// OnTopic reports whether the need is about the path's {topic}.
func (n Need) OnTopic() bool {
	return n == NeedPublish || n == NeedRead || n == NeedTopic || n == NeedConsume
}

// OnGroup reports whether the need is about the path's {group}.
func (n Need) OnGroup() bool { return n == NeedGroup || n == NeedConsume }
