package results

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/exhaust/exhaust/internal/textio"
)

// This file writes dice for other programs: spreadsheets, Markdown and Graphviz.

// writeCSV gives whole numbers only, since spreadsheets take 5/9 for a date.
func (v diceView) writeCSV(w io.Writer) error {
	most, tied := 0, false
	for i, die := range v.Dice {
		most = max(most, len(die))
		for j := 0; j < i && !tied; j++ {
			tied = v.duel(i, j).ties().Sign() > 0
		}
	}
	header := []string{"die"}
	for face := range most {
		header = append(header, "face "+strconv.Itoa(face+1))
	}
	for _, name := range v.Names {
		header = append(header, "wins against "+visible(name)+v.onRolls())
	}
	for j := 0; tied && j < len(v.Names); j++ {
		header = append(header, "ties with "+visible(v.Names[j])+v.onRolls())
	}
	out := csv.NewWriter(w)
	if err := out.Write(header); err != nil {
		return err
	}
	for i, die := range v.Dice {
		row := make([]string, len(header))
		row[0] = spreadsheetText(v.Names[i])
		copy(row[1:], faceTexts(die))
		for j := range v.Dice {
			d := v.duel(i, j)
			if row[1+most+j] = d.wins.String(); tied {
				row[1+most+len(v.Dice)+j] = d.ties().String()
			}
		}
		if err := out.Write(row); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// spreadsheetText puts an apostrophe before text that a spreadsheet would run
// as a formula, or that would be read back as a comment or lose an apostrophe.
func spreadsheetText(text string) string {
	text = visible(text)
	if start := strings.TrimSpace(textio.Fold(text)); start != "" && strings.Contains("=+-@'#/%", start[:1]) {
		return "'" + text
	}
	return text
}

var markdownEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "_", `\_`,
	"[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`, "#", `\#`, "@", `\@`, "://", `\://`, "www.", `www\.`)

func markdownText(text string) string { return markdownEscapes.Replace(visible(text)) }

// writeMarkdownTable writes rows of plain text, the first as the header.
func writeMarkdownTable(out *bufio.Writer, rows [][]string, flushLeft func(column int) bool) {
	for i, row := range rows {
		for _, cell := range row {
			fmt.Fprintf(out, "| %s ", markdownText(cell))
		}
		out.WriteString("|\n")
		if i > 0 {
			continue
		}
		for column := range row {
			if flushLeft(column) {
				out.WriteString("|---")
			} else {
				out.WriteString("|--:")
			}
		}
		out.WriteString("|\n")
	}
}

func (v diceView) writeMarkdown(out *bufio.Writer) {
	rows := [][]string{{"Die", "Faces"}}
	for i, die := range v.Dice {
		rows = append(rows, []string{v.Names[i], strings.Join(readableFaces(die), " ")})
	}
	writeMarkdownTable(out, rows, func(int) bool { return true })

	heading, arcs := v.listed()
	if len(arcs) == 0 {
		return
	}
	out.WriteByte('\n')
	if heading != "" {
		fmt.Fprintf(out, "%s\n\n", heading)
	}
	rows = [][]string{{"Arc" + v.onRolls(), "Wins", "Chance", "Losses"}}
	tied := false
	for _, arc := range arcs {
		d := v.duel(arc.From, arc.To)
		tied = tied || d.ties().Sign() > 0
		rows = append(rows, []string{v.Names[arc.From] + " " + v.verb(arc) + " " + v.Names[arc.To], d.fraction(), d.percent(), d.lost()})
	}
	for i := 0; !tied && i < len(rows); i++ {
		rows[i] = rows[i][:3]
	}
	writeMarkdownTable(out, rows, func(column int) bool { return column == 0 })
}

var (
	dotIDEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	// In a label, Graphviz also expands the entities of HTML.
	dotLabelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
)

const (
	maxDOTFaces  = 200
	dotFacesWide = 10
)

func (v diceView) writeDOT(out *bufio.Writer) {
	out.WriteString("digraph dice {\n\tnode [shape=box, style=rounded];\n")
	if v.rolls > 1 {
		fmt.Fprintf(out, "\tlabel=\"Chances%s\";\n", v.onRolls())
	}
	ids := make([]string, len(v.Names))
	for i, name := range v.Names {
		ids[i] = `"` + dotIDEscapes.Replace(visible(name)) + `"`
		label := dotLabelEscapes.Replace(visible(name))
		for line := range slices.Chunk(briefFaces(v.Dice[i], maxDOTFaces), dotFacesWide) {
			label += `\n` + strings.Join(line, " ")
		}
		fmt.Fprintf(out, "\t%s [label=\"%s\"];\n", ids[i], label)
	}
	for _, arc := range v.arcs {
		d := v.duel(arc.From, arc.To)
		fmt.Fprintf(out, "\t%s -> %s [label=\"%s\"", ids[arc.From], ids[arc.To], strings.TrimPrefix(d.fraction()+`\n`+d.percent(), `\n`))
		if arc.Even {
			out.WriteString(", dir=none, style=dashed")
		}
		if !v.holds(arc) {
			out.WriteString(`, color=red, fontcolor=red, xlabel="fails"`)
		}
		out.WriteString("];\n")
	}
	out.WriteString("}\n")
}
