package cli

import (
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cometmq/cometmq/cmd/cometmq/bench"
)

const (
	modeSend     = "send"
	modeReceive  = "receive"
	modeEndToEnd = "end-to-end"
)

type benchRun struct {
	work     bench.Work
	mode     string
	duration time.Duration
	messages int64
	rate     float64
	keep     bool
}

func benchCommand() *cobra.Command {
	o := benchRun{duration: 10 * time.Second}
	command := &cobra.Command{
		Use:   "bench [send | receive | end-to-end]",
		Short: "Put load on a server, and report its rate and latency",
		Long: `Put load on a server, in topics and a group of the run's own, which are deleted afterwards.

  send        Send. The latency is that of a request. This is the default.
  receive     Fill the topics, then receive and ack it all. The latency is that of both requests.
  end-to-end  Send while receivers wait. The latency is from the send to the message's arrival.

Without --rate, each connection goes as fast as it can, so latency is mostly time spent queueing.
With it, messages arrive at a fixed rate, and one that has to wait for a connection counts that wait.`,
		Example: `  cometmq bench --connections 64
  cometmq bench send --batch 100 --connections 8 --idempotent
  cometmq bench receive --batch 100 --connections 8
  cometmq bench end-to-end --rate 1000`,
		ValidArgs: []string{modeSend, modeReceive, modeEndToEnd},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
	}
	flags := command.Flags()
	flags.IntVar(&o.work.Size, "size", 1024, "bytes in a body")
	flags.IntVar(&o.work.Batch, "batch", 1, "messages in a request")
	flags.IntVar(&o.work.Connections, "connections", 16, "requests at once")
	flags.IntVar(&o.work.Topics, "topics", 1, "topics to spread the load over")
	flags.BoolVar(&o.work.Idempotent, "idempotent", false, "send an Idempotency-Key with each request")
	flags.Var((*duration)(&o.duration), "duration", "how long to send")
	flags.Int64VarP(&o.messages, "count", "n", 0, "how many messages to send, in place of --duration")
	flags.Float64Var(&o.rate, "rate", 0, "messages per second (default: as fast as the server goes)")
	flags.BoolVar(&o.work.Server.NetHTTP, "net-http", false, "use Go's HTTP client, which takes more CPU than the built-in one")
	flags.BoolVar(&o.keep, "keep", false, "keep the topics and the group")
	return leaf(command, func(r *run) error {
		if err := o.complete(r); err != nil {
			return err
		}
		if err := r.checkServer(); err != nil {
			return err
		}
		return o.run(r)
	})
}

func (o *benchRun) complete(r *run) error {
	w := &o.work
	o.mode = append(r.args, modeSend)[0]
	w.Name = "bench-" + strings.ToLower(rand.Text()[:8])
	w.Server.URL, w.Server.Credentials = r.config.URLs[0], r.config.Credentials
	// The copy is taken before any request, at which net/http would add HTTP/2 to it.
	w.Server.TLS = r.config.HTTPClient.Transport.(*http.Transport).TLSClientConfig.Clone()
	if o.messages > 0 && !r.flags.Changed("duration") {
		o.duration = 0
	}
	switch {
	case w.Size < bench.MinSize:
		return badUsage("--size must be at least %d, since a body holds the time of its send", bench.MinSize)
	case w.Batch < 1 || w.Connections < 1 || w.Topics < 1:
		return badUsage("--batch, --connections and --topics must be at least 1")
	case float64(w.Size)*float64(w.Batch)*float64(w.Connections) > 1<<30:
		return badUsage("--size, --batch and --connections together need more than 1 GiB of requests")
	case !(o.rate >= 0) || o.messages < 0 || o.duration == 0 && o.messages == 0:
		return badUsage("--rate, --count and --duration must be above zero")
	}
	return nil
}

// run reports and cleans up also after an interrupt.
func (o *benchRun) run(r *run) error {
	var result bench.Result
	err := o.work.CreateTopics(r.ctx)
	if err == nil {
		result, err = o.measure(r.ctx, r.errOut)
	} else if o.work.Topics == 1 {
		return err
	}
	if o.keep {
		r.note("kept the topics %s-*", o.work.Name)
	} else if err := o.work.CleanUp(context.WithoutCancel(r.ctx)); err != nil {
		r.note("the topics %s-* are left behind: %s", o.work.Name, strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	if err != nil {
		return err
	}
	return o.report(r, result)
}

func (o *benchRun) measure(ctx context.Context, progress io.Writer) (bench.Result, error) {
	w := &o.work
	perStep := int64(w.Batch)
	load := bench.Load{Duration: o.duration, Steps: (o.messages + perStep - 1) / perStep, Rate: o.rate / float64(perStep), Progress: showProgress(progress, "sent")}
	if o.mode == modeSend {
		return w.Send(ctx, load)
	}
	if err := w.Subscribe(ctx); err != nil {
		return bench.Result{}, err
	}
	if o.mode == modeEndToEnd {
		return w.EndToEnd(ctx, load, 0)
	}
	rate := load.Rate
	load.Rate = 0
	if _, err := w.Send(ctx, load); err != nil {
		return bench.Result{}, err
	}
	return w.Receive(ctx, bench.Load{Rate: rate, Progress: showProgress(progress, "received")})
}
