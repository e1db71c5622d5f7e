// Command limbo shows why Kubernetes deletions are stuck, and finishes them safely.
package main

import (
	"os"

	"github.com/limbo/limbo/cmd"
)

func main() { os.Exit(cmd.Main()) }
