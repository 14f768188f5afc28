package settings

import (
	"net"
	"strconv"
	"time"
)

var process = Area{Title: "Process", Scope: All}

// Settings of the process as a whole.
var (
	Listen = listenSetting()

	listenPort = process.Int(Def{Key: "listenPort",
		Help: "The port alone, as RocketMQ's files give it. It counts when it is not 0 and comes from a stronger source than `listen`."},
		0, 0, 65535)

	DataDir = process.Text(Def{Key: "storePathRootDir", Flag: "data",
		Help: "The data directory. It is made if missing."}, "./data")

	Insecure = process.Bool(Def{Key: "insecure", Flag: "insecure",
		Help: "Listen beyond loopback with access control off. Anyone who reaches the port is then an admin."}, false)

	LogLevel = process.Enum(Def{Key: "logLevel", Live: true,
		Help: "The least serious kind of line to log."}, "info", "debug", "warn", "error")

	LogFormat = process.Enum(Def{Key: "logFormat",
		Help: "Logs go to standard error. `auto` is `text` on a terminal and `json` elsewhere."}, "auto", "text", "json")

	ShutdownTimeout = process.Millis(Def{Key: "shutdownTimeoutMs", Live: true,
		Help: "How long a stop waits for running requests before it closes their connections."},
		10*time.Second, 0, 10*time.Minute)
)

func listenSetting() Setting[string] {
	s := process.Text(Def{Key: "listen", Flag: "listen", DefaultText: "`127.0.0.1:9876`; broker `127.0.0.1:10911`",
		Help: "HOST:PORT to listen on. Port 0 takes a free one."}, "127.0.0.1:9876", hostAndPort)
	s.fallback = func(scope Scope) any {
		if scope == Broker {
			return "127.0.0.1:10911"
		}
		return "127.0.0.1:9876"
	}
	return s
}

func hostAndPort(text string) error {
	_, port, err := net.SplitHostPort(text)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return wants("HOST:PORT, as in 127.0.0.1:9876")
	}
	return nil
}

var strength = map[Source]int{fromFile: 1, fromEnv: 2, fromFlag: 3}

// applyListenPort puts listenPort into listen, so that listen alone says where the process is, also in -p.
func applyListenPort(cells []cell) {
	address, port := &cells[Listen.index], cells[listenPort.index]
	if port.value == 0 || strength[port.source] <= strength[address.source] {
		return
	}
	host, _, _ := net.SplitHostPort(address.value.(string)) // hostAndPort has passed it
	*address = cell{net.JoinHostPort(host, listenPort.format(port.value)), port.source}
}
