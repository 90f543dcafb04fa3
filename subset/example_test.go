package subset_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pith/pith/datasets"
	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/subset"
)

func ExampleCoreset() {
	source := table.Files(table.Options{}, "../datasets/bundled/randhie.csv.gz")
	report, err := subset.Coreset(context.Background(), source, subset.CoresetSpec{
		Model: "poisson", Response: "mdvis", Predictors: []string{"xage", "disea"},
		Group: []string{"female"}, Sizing: subset.Sizing{Size: 100}, Seed: 1,
	})
	if err != nil {
		log.Fatal(err)
	}
	// report.Selection has the rows and their weights, and can Write them to a file.
	fmt.Printf("%d rows of weight %.0f: %s\n", len(report.Selection.Rows), report.TotalWeight, report.Verdict)
	// Output: 100 rows of weight 20190: good
}

func ExampleCoreset_memory() {
	rand, err := datasets.RANDHIE()
	if err != nil {
		log.Fatal(err)
	}
	source := table.Memory(table.Numbers("visits", rand["mdvis"]), table.Numbers("age", rand["xage"]), table.Numbers("female", rand["female"]))
	report, err := subset.Coreset(context.Background(), source, subset.CoresetSpec{
		Model: "poisson", Response: "visits", Group: []string{"female"}, Sizing: subset.Sizing{Size: 100}, Seed: 1,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Groups[0].Count, report.Groups[1].Count, report.Verdict)
	// Output: 48 52 good
}
