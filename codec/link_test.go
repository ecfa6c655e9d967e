package codec

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestLinkerDropsDeadMethods(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	program := filepath.Join(t.TempDir(), "program")
	if out, err := exec.Command("go", "build", "-o", program, "./testdata/methods").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	image, err := os.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}
	live, dead := bytes.Contains(image, []byte("text of a live method")), bytes.Contains(image, []byte("text of a dead method"))
	if !live || dead {
		t.Errorf("the program has the method that it calls: %t, and the other: %t", live, dead)
	}
}
