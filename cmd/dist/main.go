// Command dist builds the release archives and their checksums. Run it from the module's root, with make dist.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const allTargets = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64"

// shipped lies beside the binary, at the same paths as here so that the pages' links hold.
var shipped = []string{"README.md", "docs", "docker/cometmq.service"}

func main() {
	log.SetFlags(0)
	version := flag.String("version", "devel", "the version to stamp")
	targets := flag.String("targets", "", "OS/ARCH pairs separated by spaces, or host (default "+allTargets+")")
	out := flag.String("out", "dist", "the folder for the archives")
	flag.Parse()
	switch *targets {
	case "":
		*targets = allTargets
	case "host":
		*targets = runtime.GOOS + "/" + runtime.GOARCH
	}
	if err := release(strings.TrimPrefix(*version, "v"), strings.Fields(*targets), *out); err != nil {
		log.Fatal("dist: ", err)
	}
}

func release(version string, targets []string, out string) error {
	common, err := readShipped()
	if err == nil {
		err = os.MkdirAll(out, 0o755)
	}
	if err != nil {
		return err
	}
	var sums strings.Builder
	for _, target := range targets {
		goos, goarch, found := strings.Cut(target, "/")
		if !found {
			return fmt.Errorf("target %q is not OS/ARCH", target)
		}
		built, err := build(version, goos, goarch)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		folder := fmt.Sprintf("cometmq-%s-%s-%s", version, goos, goarch)
		name, pack := folder+".tar.gz", packTarGz
		if goos == "windows" {
			name, pack = folder+".zip", packZip
		}
		archive, err := pack(folder, append(built, common...))
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), archive, 0o644)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

func readShipped() (files []file, err error) {
	for _, root := range shipped {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(path)
			files = append(files, file{filepath.ToSlash(path), 0o644, data})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// build gives the binary and the licences of the Go modules and the standard library in it.
func build(version, goos, goarch string) ([]file, error) {
	scratch, err := os.MkdirTemp("", "cometmq-dist-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	goTool := func(args ...string) (string, error) {
		command := exec.Command("go", append(args, "./cmd/cometmq")...)
		command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch), os.Stderr
		output, err := command.Output()
		return string(output), err
	}
	name := "cometmq"
	if goos == "windows" {
		name += ".exe"
	}
	path := filepath.Join(scratch, name)
	if _, err := goTool("build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -X main.version="+version, "-o", path); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	modules, err := goTool("list", "-deps", "-buildvcs=false", "-f", `{{if eq .ImportPath "runtime"}}go {{.Root}}{{end}}{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`)
	if err != nil {
		return nil, err
	}
	licences, err := readLicences(modules)
	return append([]file{{name, 0o755, binary}}, licences...), err
}

// readLicences takes lines of a module's path and folder.
func readLicences(modules string) (files []file, err error) {
	seen := map[string]bool{}
	for line := range strings.Lines(modules) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		if seen[module] || dir == "" {
			continue
		}
		seen[module] = true
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := strings.ToUpper(entry.Name())
			if entry.IsDir() || !strings.HasPrefix(name, "LICEN") && !strings.HasPrefix(name, "NOTICE") && !strings.HasPrefix(name, "COPYING") {
				continue
			}
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			files = append(files, file{"licenses/" + module + "/" + entry.Name(), 0o644, data})
		}
	}
	return files, nil
}
