// Command dds publishes a tagged struct once a second, and prints what arrives on the same
// topic, from itself and from any other DDS program. See docs/live.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"time"

	"github.com/cdr/cdr/examples/dds/cyclone"
	"github.com/cdr/cdr/ros2/std_msgs"
	"github.com/cdr/cdr/xtypes"
)

func main() {
	domain := flag.Uint("domain", 0, "the DDS domain, or ROS_DOMAIN_ID")
	network := flag.Bool("network", false, "go beyond this machine, as CYCLONEDDS_URI says, by default with multicast")
	ros := flag.Bool("ros", false, "use the ROS 2 topic /chatter, not the DDS topic readings")
	peers := xtypes.Cyclone010
	flag.Func("peers", "the `dialect` of the other programs (default cyclone-0.10)", func(name string) (err error) {
		peers, err = xtypes.ParseDialect(name)
		return err
	})
	flag.Parse()

	configuration := cyclone.Loopback
	if *network {
		configuration = os.Getenv("CYCLONEDDS_URI")
	}
	p, err := cyclone.Join(uint32(*domain), configuration)
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if *ros {
		err = chatter(ctx, p, os.Stdout)
	} else {
		err = readings(ctx, p, peers, os.Stdout)
	}
	if err := errors.Join(err, p.Close()); err != nil {
		log.Fatal(err)
	}
}

func readings(ctx context.Context, p *cyclone.Participant, peers xtypes.Dialect, out io.Writer) error {
	topic, err := p.Topic[Reading]("readings", peers)
	if err != nil {
		return err
	}
	source := Source{ID: uint32(os.Getpid()), Site: "dock"}
	return talk(ctx, topic, &Reading{Source: source, Level: Level{Kind: 1, Analog: 21.5}, Note: "from Go"}, out)
}

func chatter(ctx context.Context, p *cyclone.Participant, out io.Writer) error {
	topic, err := p.ROSTopic[std_msgs.String]("/chatter")
	if err != nil {
		return err
	}
	return talk(ctx, topic, &std_msgs.String{Data: "hello from Go"}, out)
}

// talk writes v once a second, and prints what arrives in between, until the context ends.
func talk[T any](ctx context.Context, topic *cyclone.Topic[T], v *T, out io.Writer) error {
	reader, readerErr := topic.Reader()
	writer, writerErr := topic.Writer()
	err := errors.Join(readerErr, writerErr)
	for err == nil && ctx.Err() == nil {
		err = errors.Join(writer.Write(v), listen(ctx, reader, out))
	}
	return err
}

func listen[T any](ctx context.Context, reader *cyclone.Reader[T], out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for ctx.Err() == nil {
		sample, err := reader.Take(ctx)
		if err == nil {
			_, err = fmt.Fprintf(out, "%+v\n", sample)
		}
		if err != nil && ctx.Err() == nil {
			return err
		}
	}
	return nil
}
