package endtoend

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	// outsidePrograms are those that a page may use and a machine may lack.
	outsidePrograms = regexp.MustCompile(`\b(cadical|clasp|jq|nauty-\w+|parallel|python3)\b|\b(dot) -`)
	hereDocument    = regexp.MustCompile(`<<-? *['"]?(\w+)['"]?`)
)

// A step is a command of a console block, and what the page says it prints.
type step struct {
	line    int
	command string
	want    []string
}

// consoleBlocks reads a page. A command starts with "$ ", and goes on after a
// backslash or a pipe, and to the end of a here-document.
func consoleBlocks(page string) (blocks [][]step, err error) {
	lines := strings.Split(strings.ReplaceAll(page, "\r\n", "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		indent, opens := strings.CutSuffix(lines[i], "```console")
		if !opens || strings.TrimSpace(indent) != "" {
			continue
		}
		length := slices.Index(lines[i:], indent+"```")
		if length < 2 || !strings.HasPrefix(lines[i+1], indent+"$ ") {
			return nil, fmt.Errorf("line %d: a console block must start with a command and be closed", i+1)
		}
		var block []step
		var terminator string
		continues := false
		for j, line := range lines[i+1 : i+length] {
			line = strings.TrimPrefix(line, indent)
			if command, ok := strings.CutPrefix(line, "$ "); ok && !continues {
				block = append(block, step{line: i + j + 2, command: command})
			} else if last := &block[len(block)-1]; continues {
				last.command += "\n" + line
			} else {
				last.want = append(last.want, line)
				continue
			}
			if m := hereDocument.FindStringSubmatch(line); terminator == "" && m != nil {
				terminator = m[1]
			} else if line == terminator {
				terminator = ""
			}
			continues = terminator != "" || strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "|")
		}
		blocks, i = append(blocks, block), i+length
	}
	return blocks, nil
}

// matches reports whether output is the wanted lines, where "..." stands for any lines.
func matches(want []string, output string) bool {
	var pattern strings.Builder
	for _, line := range want {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line) + `\n`)
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(output)
}

func TestManual(t *testing.T) {
	t.Parallel()
	need(t, "sh")
	names, err := sources()
	check(t, err)
	commands := 0
	for _, name := range names {
		if inDocs, _ := filepath.Match("docs/*.md", name); !inDocs && name != "README.md" {
			continue
		}
		blocks, err := consoleBlocks(read(t, root, name))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		commands += len(slices.Concat(blocks...))
		t.Run(filepath.Base(name), func(t *testing.T) {
			p := newPlace(t, onPath(t))
			for _, block := range blocks {
				t.Run(fmt.Sprint("line", block[0].line), func(t *testing.T) {
					p.t = t
					runBlock(p, name, block)
				})
			}
		})
	}
	if commands == 0 {
		t.Error("the manual shows no commands")
	}
}

func runBlock(p place, page string, block []step) {
	for _, s := range block {
		for _, m := range outsidePrograms.FindAllStringSubmatch(s.command, -1) {
			need(p.t, m[1]+m[2])
		}
	}
	for _, s := range block {
		o := p.run("sh", "-c", s.command)
		// Where the page shows nothing, a refusal or a crash must not pass for a match.
		silent := matches(s.want, "") && o.stdout == ""
		if !matches(s.want, o.stdout) || silent && !slices.Contains([]int{0, 1, 3}, o.code) {
			p.t.Errorf("%s:%d: %s\nthe page shows:\n%s\nbut: %v", page, s.line, s.command, strings.Join(s.want, "\n"), o)
		}
	}
}

func TestConsoleBlocks(t *testing.T) {
	blocks, err := consoleBlocks("```sh\n$ no\n```\n```console\n$ a \\\n b\nout\n$ cat <<'END'\n$ text\nEND\n...\n```\n")
	if got, want := fmt.Sprint(blocks), "[[{5 a \\\n b [out]} {8 cat <<'END'\n$ text\nEND [...]}]]"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for _, page := range []string{"```console\nout\n```\n", "```console\n$ a\n"} {
		if _, err := consoleBlocks(page); err == nil {
			t.Errorf("%q was accepted", page)
		}
	}
	for output, ok := range map[string]bool{"a.\nb\n": true, "a.\nx\ny\nb\n": true, "ax\nb\n": false, "a.\nb\nc\n": false, "a.\nxb\n": false} {
		if matches([]string{"a.", "...", "b"}, output) != ok {
			t.Errorf("%q: want %v", output, ok)
		}
	}
}
