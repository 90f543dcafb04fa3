package table

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith/internal/indices"
)

// person is a row of the table that is split. Its fields are in the order of the columns.
type person struct {
	X     *float64 `parquet:"x,optional"`
	Count int64    `parquet:"count"`
	Dose  float64  `parquet:"dose"`
	OK    bool     `parquet:"ok"`
	Site  string   `parquet:"site"`
}

// spell gives the cells with decimal points. Variant 0 is as Parquet spells them.
func (p person) spell(variant int) []string {
	x := []string{"", "NA", "-99.0"}[variant]
	if p.X != nil {
		x = strconv.FormatFloat(*p.X, 'f', []int{-1, 3, 4}[variant], 64)
	}
	ok := map[bool][]string{true: {"true", "TRUE", "True"}, false: {"false", "FALSE", "False"}}[p.OK][variant]
	return []string{x, strconv.FormatInt(p.Count, 10), strconv.FormatFloat(p.Dose, 'f', []int{-1, 1, 2}[variant], 64), ok, p.Site}
}

func TestAnySplitReadsAsTheJoinedTable(t *testing.T) {
	header := []string{"x", "count", "dose", "ok", "site"}
	o := Options{Missing: []string{"NA", "-99", "idle"}}
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 11))
		joined := strings.Join(header, ",") + "\n"
		var files []string
		for part := range 2 + random.IntN(5) {
			people := make([]person, random.IntN(8)+max(0, 1-part))
			for i := range people {
				people[i] = person{nil, random.Int64N(2000), float64(random.IntN(4)) / 2, random.IntN(2) == 0, []string{"a", "é", "b c", "7b", ""}[random.IntN(5)]}
				if random.IntN(6) > 0 {
					people[i].X = new(float64(random.IntN(20_000)-10_000) / 1000)
				}
			}
			// A file that shows no decimal mark between semicolons is rightly refused, so those have doses such as 1,0.
			variant, typed := random.IntN(3), random.IntN(3) == 0
			dialect := []string{",.", "\t.", "|.", "\t,", ";,", ";."}[random.IntN(3+3*min(variant, 1))]
			order := []int{0, 1, 2, 3, 4}
			if typed {
				variant = 0
			} else if part > 0 {
				order = random.Perm(len(header))
			}
			line := func(cells []string) string {
				var shuffled []string
				for _, col := range order {
					shuffled = append(shuffled, strings.ReplaceAll(cells[col], ".", dialect[1:]))
				}
				return strings.Join(shuffled, dialect[:1]) + "\n"
			}
			text := line(header)
			for _, p := range people {
				joined += strings.Join(p.spell(variant), ",") + "\n"
				text += line(p.spell(variant))
			}
			if typed {
				text = parquetRows(people...)
			}
			if random.IntN(4) == 0 {
				text = gzipped(text)
			}
			files = append(files, fmt.Sprint("parts/", part), text)
		}
		save(t, append(files, "joined", joined)...)
		whole, parts := open(t, Files(o, "joined")), open(t, Files(o, "parts"))
		for _, kinds := range [][]Kind{nil, {Number, Number, Category}} {
			if want, got := summary(t, whole, kinds...), summary(t, parts, kinds...); got != want || strings.HasPrefix(want, "error") {
				t.Fatalf("seed %d:\n got %s\nwant %s", seed, got, want)
			}
		}
		if got := copied(t, parts); got != joined {
			t.Fatalf("seed %d: the copy is\n%s\nwant\n%s", seed, got, joined)
		}
		chosen := slices.DeleteFunc(indices.UpTo(whole.Len()), func(int) bool { return random.IntN(2) == 0 })
		want, got := must(whole.Excerpt(t.Context(), chosen)).Rows(), must(parts.Excerpt(t.Context(), chosen)).Rows()
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("seed %d: rows %v are\n%v\nwant\n%v", seed, chosen, got, want)
		}
	}
}
