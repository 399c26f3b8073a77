// Package bench measures shellmem beside the bare shell and its peers. Its
// benchmarks need the build tag "bench", and print Markdown tables: see "make bench".
package bench
