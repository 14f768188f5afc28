package replica

import (
	"fmt"

	"github.com/rs/zerolog"
)

// raftLogger passes on Raft's trouble. Elections are logged by setRole, in our words.
type raftLogger struct{ log zerolog.Logger }

func (raftLogger) Debug(...any)                       {}
func (raftLogger) Debugf(string, ...any)              {}
func (raftLogger) Info(...any)                        {}
func (raftLogger) Infof(string, ...any)               {}
func (l raftLogger) Warning(v ...any)                 { l.Warningf("%s", fmt.Sprint(v...)) }
func (l raftLogger) Warningf(format string, v ...any) { l.log.Debug().Msgf("raft: "+format, v...) }
func (l raftLogger) Error(v ...any)                   { l.Errorf("%s", fmt.Sprint(v...)) }
func (l raftLogger) Errorf(format string, v ...any)   { l.log.Error().Msgf("raft: "+format, v...) }
func (raftLogger) Fatal(v ...any)                     { panic(fmt.Sprint(v...)) }
func (raftLogger) Fatalf(format string, v ...any)     { panic(fmt.Sprintf(format, v...)) }
func (raftLogger) Panic(v ...any)                     { panic(fmt.Sprint(v...)) }
func (raftLogger) Panicf(format string, v ...any)     { panic(fmt.Sprintf(format, v...)) }
