// Command recording compares package bag with rosbags and @mcap/core on a mixed
// recording, and prints a Markdown table.
//
//	go run ./recording
package main

import (
	"cmp"
	_ "embed"
	"encoding/json/v2"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
)

var (
	//go:embed peer.py
	rosbagsScript string
	//go:embed peer.cjs
	mcapScript string
)

// result is what one run reports about itself, without its start-up.
type result struct {
	CPU  float64 `json:"cpu"`  // seconds, on all cores
	Wall float64 `json:"wall"` // seconds
	Peak float64 `json:"peak"` // bytes resident
	// Messages and Sum show that all did the same work.
	Messages int64 `json:"messages"`
	Sum      int64 `json:"sum"`
}

// comparison holds the flags, and where the programs are.
type comparison struct {
	dir         string
	seconds     int
	runs        int
	withPeers   bool
	self, tools string
}

func main() {
	var c comparison
	flag.IntVar(&c.seconds, "seconds", 600, "the length of the recording; 600 makes 291 MB of payloads")
	flag.IntVar(&c.runs, "runs", 3, "how often to run each; the least times count")
	flag.BoolVar(&c.withPeers, "peers", true, "also run rosbags and @mcap/core")
	flag.StringVar(&c.dir, "dir", "", "keep the recordings in this `folder`, and use those that are there")
	job := flag.String("job", "", "run one job on the recording that follows the flags, and print its result")
	profile := flag.String("cpuprofile", "", "write a profile of -job to this `file`")
	flag.Parse()
	var err error
	if *job != "" {
		err = runJob(os.Stdout, *job, flag.Arg(0), *profile)
	} else {
		err = c.run(os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A row pairs one of our jobs with that of the peers.
type row struct{ title, job, peerJob string }

var (
	reading = []row{
		{"scan", "scan", "scan"},
		{"scan with `bag.Borrow`", "borrow", "scan"},
		{"decode into new structs", "decode", "decode"},
		{"decode into reused structs", "reuse", "decode"},
	}
	printing = row{"echo to JSON", "json", "json"}
)

// rewritten lists the forms into which rosbags rewrites our file. The reference zstd packs
// tighter than our writer and is slower to unpack, and rosbag2 by default does not compress.
var rewritten = []struct{ title, name, extension string }{
	{"reference zstd", "zstd", ".mcap"}, {"uncompressed", "none", ".mcap"}, {"SQLite", "sqlite", ".db3"},
}

func (c *comparison) run(out io.Writer) (err error) {
	if c.dir == "" {
		if c.dir, err = os.MkdirTemp("", "cdr-bench"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(c.dir) }()
	}
	self, selfErr := os.Executable()
	cache, cacheErr := os.UserCacheDir()
	c.self, c.tools = self, filepath.Join(cache, "cdr-bench")
	own := filepath.Join(c.dir, "mixed.mcap")
	if err := errors.Join(selfErr, cacheErr, os.MkdirAll(c.dir, 0o777)); err != nil {
		return err
	}
	if _, err := os.Stat(own); err != nil {
		if err := generate(own, c.seconds); err != nil {
			return err
		}
	}
	const header = "| storage | job | over the faster peer | over rosbags | cdr, CPU s | cdr, wall s | cdr, peak MB | rosbags, CPU s | @mcap/core, CPU s |\n" +
		"| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n"
	if _, err := io.WriteString(out, header); err != nil {
		return err
	}
	if !c.withPeers {
		return c.measure(out, "our zstd", own, append(reading, printing))
	}
	if err := c.measure(out, "our zstd", own, reading); err != nil {
		return err
	}
	for i, form := range rewritten {
		path, rows := filepath.Join(c.dir, form.name, form.name+form.extension), reading
		if i == 0 {
			rows = append(reading, printing)
		}
		if _, err := os.Stat(path); err != nil {
			if _, err := c.output(append(c.peers(own)[0], form.name, own)); err != nil {
				return err
			}
		}
		if err := c.measure(out, form.title, path, rows); err != nil {
			return err
		}
	}
	return nil
}

// peers returns the commands of rosbags and of @mcap/core, if they read the file at path.
// They take a job and that file.
func (c *comparison) peers(path string) [][]string {
	if !c.withPeers {
		return nil
	}
	peers := [][]string{{filepath.Join(c.tools, "rosbags/bin/python"), "-c", rosbagsScript}}
	if filepath.Ext(path) == ".mcap" {
		peers = append(peers, []string{"node", "-e", mcapScript})
	}
	return peers
}

// measure prints the rows for one file.
func (c *comparison) measure(out io.Writer, title, path string, rows []row) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	theirs := map[string][]result{}
	for _, row := range rows {
		ours, err := c.best([]string{c.self, "-job", row.job, path})
		if err != nil {
			return err
		}
		for _, peer := range c.peers(path)[len(theirs[row.peerJob]):] {
			r, err := c.best(append(peer, row.peerJob, path))
			if err != nil {
				return err
			}
			theirs[row.peerJob] = append(theirs[row.peerJob], r)
		}
		cells, err := cellsOf(ours, theirs[row.peerJob])
		if err != nil {
			return fmt.Errorf("%s: %w", row.title, err)
		}
		if _, err := fmt.Fprintf(out, "| %s, %.0f MB | %s | %s |\n", title, float64(info.Size())/1e6, row.title, cells); err != nil {
			return err
		}
	}
	return nil
}

func cellsOf(ours result, peers []result) (string, error) {
	own := fmt.Sprintf("%.2f | %.2f | %.0f", ours.CPU, ours.Wall, ours.Peak/1e6)
	if len(peers) == 0 {
		return "- | - | " + own + " | - | -", nil
	}
	for _, peer := range peers {
		if peer.Messages != ours.Messages || peer.Sum != ours.Sum {
			return "", fmt.Errorf("we found %+v, but a peer %+v", ours, peer)
		}
	}
	python, faster, node := peers[0].CPU, peers[0].CPU, "-"
	if len(peers) > 1 {
		faster, node = min(python, peers[1].CPU), fmt.Sprintf("%.2f", peers[1].CPU)
	}
	return fmt.Sprintf("%.1fx | %.1fx | %s | %.2f | %s", faster/ours.CPU, python/ours.CPU, own, python, node), nil
}

// best runs a program several times, and returns its least times and its greatest memory.
func (c *comparison) best(command []string) (result, error) {
	least := result{CPU: math.Inf(1), Wall: math.Inf(1)}
	for range c.runs {
		text, err := c.output(command)
		var r result
		if err := cmp.Or(err, json.Unmarshal(text, &r)); err != nil {
			return r, err
		}
		least = result{min(r.CPU, least.CPU), min(r.Wall, least.Wall), max(r.Peak, least.Peak), r.Messages, r.Sum}
	}
	return least, nil
}

func (c *comparison) output(command []string) ([]byte, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "NODE_PATH="+filepath.Join(c.tools, "node_modules")), os.Stderr
	text, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w (.ci/run installs the peers)", command[0], err)
	}
	return text, nil
}
