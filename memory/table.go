package memory

import (
	"slices"
	"strings"

	"shellmem/internal/markdown"
)

// column is what a table's column holds. The runbook and the session history are tables.
type column int

const (
	columnText column = iota // the problem, or the summary
	columnSolution
	columnDate
	columnTags
	columnTheirs // one that the person added
)

// cells are a row's Markdown, by column.
type cells [columnTheirs + 1]string

func usualColumns(section Kind) []column {
	switch section {
	case KindFix:
		return []column{columnText, columnSolution, columnDate}
	case KindSession:
		return []column{columnDate, columnTags, columnText}
	}
	return nil
}

func tableHead(section Kind, lang language) []string {
	titles := phrase{"Problem Solution Date", "Problema Solução Data", "Problema Solución Fecha"}
	if section == KindSession {
		titles = phrase{"Date Tags Summary", "Data Tags Resumo", "Fecha Etiquetas Resumen"}
	}
	return []string{markdown.Row(strings.Fields(titles[lang])...), "|---|---|---|"}
}

// columnsOf reads a table's titles. If they do not tell, the usual order holds.
func columnsOf(titles []string, section Kind) []column {
	usual := usualColumns(section)
	if usual == nil {
		return nil
	}
	names := [...]string{
		"problem problema error erro issue symptom sintoma summary resumo resumen description descricao descripcion",
		"solution solucao solucion fix correcao arreglo", "date data fecha when", "tags tag etiquetas",
	}
	columns := make([]column, len(titles))
	for i, title := range titles {
		columns[i] = columnTheirs
		at := slices.IndexFunc(names[:], func(list string) bool { return hasWord(fold(title), list) })
		if c := column(at); slices.Contains(usual, c) && !slices.Contains(columns[:i], c) {
			columns[i] = c
		}
	}
	for _, c := range usual {
		if free := slices.Index(columns, columnTheirs); free >= 0 && !slices.Contains(columns, c) && (c != columnTags || len(titles) == len(usual)) {
			columns[free] = c
		}
	}
	return columns
}

func (p place) layout() []column {
	if p.columns == nil {
		return usualColumns(p.section)
	}
	return p.columns
}

func parseRow(line string, columns []column) (cells, mark) {
	var row cells
	line, m := cutMark(line)
	values := markdown.Cells(line)
	// A pipe that nobody escaped, as in a shell command, belongs to the longest column.
	wide := slices.Index(columns, columnSolution)
	if wide < 0 {
		wide = slices.Index(columns, columnText)
	}
	if extra := len(values) - len(columns); extra > 0 && wide >= 0 {
		values = slices.Replace(values, wide, wide+extra+1, strings.Join(values[wide:wide+extra+1], " | "))
	}
	for i, value := range values {
		c := columnTheirs
		if i < len(columns) {
			c = columns[i]
		}
		row[c] = wrap("", row[c], " · ") + value
	}
	return row, m
}

func (row cells) line(columns []column, m mark) string {
	if !slices.Contains(columns, columnSolution) {
		row[columnText] += wrap(" → ", row[columnSolution], "")
	}
	if !slices.Contains(columns, columnTheirs) {
		row[columnText] += wrap(" · ", row[columnTheirs], "")
	}
	values := make([]string, len(columns))
	for i, c := range columns {
		values[i], row[c] = row[c], ""
	}
	values[len(values)-1] += m.comment()
	return markdown.Row(values...)
}
