package table_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/pith/pith/datasets/table"
)

func Example() {
	text := "Penguins of 2024\n\nMass;Sex\n3,75;male\nNA;female\n3,25;female\n"
	t, err := table.Files(table.Options{Stdin: strings.NewReader(text)}, "-").Open(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	columns, err := t.Columns(context.Background(), []table.Request{{Column: 0}, {Column: 1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Describe())
	fmt.Println(columns[0].Numbers, columns[1].Levels, columns[1].Codes, t.Close())
	// Output:
	// read 3 rows and 2 columns from standard input (separated by semicolons, decimal commas, 1 line skipped at the top)
	// [3.75 NaN 3.25] [female male] [1 0 0] <nil>
}
