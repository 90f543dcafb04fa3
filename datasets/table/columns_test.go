package table

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestLevels(t *testing.T) {
	for cells, want := range map[string]string{
		"10 2 1.0 1 NA":                       "[1 2 10] [2 1 0 0 -1]",
		"-1 1 +1 -0.0 0":                      "[-1 0 1] [0 2 2 1 1]",
		"true TRUE False true":                "[False TRUE] [1 1 0 1]",
		"007 7 7.0":                           "[007 7] [0 1 1]",
		"90071992547409921 90071992547409920": "[90071992547409920 90071992547409921] [1 0]",
		"b 10 a 2 A":                          "[10 2 A a b] [4 0 3 1 2]",
	} {
		table := must(readText("g\n"+strings.ReplaceAll(cells, " ", "\n"), Options{Header: WithHeader}))
		if c := must(table.column(0, Category)); fmt.Sprint(c.Levels, c.Codes) != want {
			t.Errorf("%s: %v %v", cells, c.Levels, c.Codes)
		}
	}
}

func TestKindFollowsAllCellsAndNotTheFirst(t *testing.T) {
	words, numbers := strings.Repeat("w\n", 150), strings.Repeat("1\n", 150)
	if got := parsed("x\n"+numbers+words+words, Options{}); !strings.HasPrefix(got, "x[1 w] ") {
		t.Error(got)
	}
	if got := parsed("x\n"+words+numbers+numbers, Options{Header: WithHeader}); !strings.Contains(got, `row 1, column "x": "w" is not`) {
		t.Error(got)
	}
}

func TestFirstTypoIsNamedAcrossBlocks(t *testing.T) {
	block := strings.Repeat("1.25\n", 60_000)
	if got := parsed("x\n"+block+"1.2.5\n"+block+"l.25\n", Options{}); !strings.Contains(got, `row 60001, column "x": "1.2.5"`) {
		t.Errorf("%.200s", got)
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]float64{
		"1,234,567.5": 1234567.5, "12,34,567": 1234567, "1'234": 1234, "−1 234": -1234, "１２": 12, ".5": 0.5, "5.": 5, "-1E-2": -0.01, "+0": 0,
	} {
		if got, ok := (style{decimal: '.'}).parse([]byte(text)); !ok || got != want {
			t.Errorf("%q: %v, %v", text, got, ok)
		}
	}
	for _, text := range strings.Split("|-|.|e5|1e|1e1_0|1_000|0x10|1e999|nan|1,23|0,123|1234,567|1,234 567|1.2.3|1.234,567|--1|1-2|2024-01-02", "|") {
		if got, ok := (style{decimal: '.'}).parse([]byte(text)); ok {
			t.Errorf("%q is read as %v", text, got)
		}
	}
}

func TestNumbersRoundAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"9007199254740993", "9007199254740993.001", "4503599627370497.5", "9999999999999999999", "18446744073709551617", "-0.0"}
	for range 100_000 {
		texts = append(texts, strconv.FormatFloat(random.NormFloat64()*math.Pow10(random.IntN(30)-15), 'f', random.IntN(30), 64))
	}
	for _, text := range texts {
		if got, ok := parsePlain([]byte(text), '.'); !ok || math.Float64bits(got) != math.Float64bits(must(strconv.ParseFloat(text, 64))) {
			t.Fatalf("%s is read as %v, %v", text, got, ok)
		}
	}
}

func BenchmarkMillionRows(b *testing.B) {
	const rows, width = 1_000_000, 21
	random := rand.New(rand.NewPCG(1, 2))
	var block []byte
	for range 1000 {
		for range width {
			block = append(strconv.AppendFloat(block, random.NormFloat64(), 'g', -1, 64), ',')
		}
		block = endRecord(block)
	}
	text := strings.Repeat(string(block), rows/1000)
	var all []Request
	for col := range width {
		all = append(all, Request{Column: col})
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		must(must(readText(text, Options{})).Columns(b.Context(), all))
	}
}
