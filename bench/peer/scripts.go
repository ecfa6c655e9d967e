package peer

import (
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
)

var (
	//go:embed to_json.py
	rosbagsScript string
	//go:embed to_json.js
	foxgloveScript string
)

// Rosbags starts the Python library on payloads of a type with the given ROS name
// and concatenated .msg text. It answers with JSON.
func Rosbags(name, schema string, payloads [][]byte, check Check) (*Process, error) {
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	prefix := filepath.Join(cache, "rosbags")
	python, err := exec.LookPath(filepath.Join(prefix, "bin", "python"))
	if err != nil {
		return nil, &MissingError{"rosbags", "micromamba create -y -p " + prefix + " -c conda-forge rosbags"}
	}
	return start(exec.Command(python, "-c", rosbagsScript, name, schema), payloads, check)
}

// Foxglove is [Rosbags] for @foxglove/rosmsg2-serialization under Node.js.
func Foxglove(name, schema string, payloads [][]byte, check Check) (*Process, error) {
	const library = "@foxglove/rosmsg2-serialization"
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("node", "-e", foxgloveScript, name, schema)
	cmd.Dir = cache
	if _, err := os.Stat(filepath.Join(cache, "node_modules", library)); err != nil || cmd.Err != nil {
		return nil, &MissingError{library, "npm install --prefix " + cache + " @foxglove/rosmsg " + library}
	}
	return start(cmd, payloads, check)
}
