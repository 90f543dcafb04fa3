package subset

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/datasets/table"
)

// points holds the complete rows of a table as points.
type points struct {
	x *mat.Dense
	// classes is nil without a label.
	classes   *grouping
	groupings []grouping
	// test is nil without a test table. A class that the table lacks is −1 in truth.
	test  *mat.Dense
	truth []int
}

func (s PrototypeSpec) read(ctx context.Context, d *data) (*points, error) {
	labels, groups, features, err := s.resolveColumns(d)
	if err != nil {
		return nil, err
	}
	wanted := slices.Concat(requestAll(labels, table.Category), requestAll(groups, table.Category), requestAll(features, table.Auto))
	columns, err := d.parse(ctx, wanted, s.Categorical, "")
	if err != nil {
		return nil, err
	}
	p := &points{}
	if labels != nil {
		p.classes, columns = new(columnGrouping(columns[0])), columns[1:]
	}
	for _, column := range columns[:len(groups)] {
		p.groupings = append(p.groupings, columnGrouping(column))
	}
	p.groupings, columns = s.arrange(p.groupings), columns[len(groups):]
	coding := learnDesign(d.log, columns, nil)
	for i := range coding.Terms {
		coding.Terms[i].EveryLevel = true
		if s.Scale == "none" {
			coding.Terms[i].Deviation = 1
		}
	}
	if p.x, err = denseMatrix(coding, d.rows, columns); err != nil || s.Test == nil {
		return p, err
	}
	_, err = withData(ctx, *s.Test, d.log, func(ctx context.Context, test *data) (*points, error) {
		return p, p.readTest(ctx, test, coding, s.Categorical)
	})
	if err != nil {
		return nil, fmt.Errorf("[Test]: %w", err)
	}
	return p, nil
}

func denseMatrix(coding design.Design, rows int, columns []design.Column) (*mat.Dense, error) {
	x, err := coding.Apply(rows, columns)
	if err != nil {
		return nil, err
	}
	return x.Dense()
}

func (s PrototypeSpec) resolveColumns(d *data) (labels, groups, features []string, err error) {
	if s.Label != "" {
		if labels, err = d.resolve("Label", s.Label); err != nil {
			return nil, nil, nil, err
		}
	}
	if groups, err = d.resolve("Group", s.Group...); err != nil {
		return nil, nil, nil, err
	}
	if len(s.Features) == 0 {
		return labels, groups, d.otherColumns(labels...), nil
	}
	features, err = d.resolve("Features", s.Features...)
	if err == nil && labels != nil && slices.Contains(features, labels[0]) {
		err = fmt.Errorf("[Features]: %q is already the [Label]", labels[0])
	}
	return labels, groups, features, err
}

func (p *points) readTest(ctx context.Context, test *data, coding design.Design, categorical []string) error {
	wanted := []request{{p.classes.name, table.Category}}
	for _, term := range coding.Terms {
		kind := table.Number
		if term.Levels != nil {
			kind = table.Category
		}
		wanted = append(wanted, request{term.Column, kind})
	}
	columns, err := test.parse(ctx, wanted, categorical, "")
	if err != nil {
		return err
	}
	for i := range columns {
		columns[i].Name = wanted[i].name // Its own header may spell them otherwise.
	}
	classes, notes, err := matchClasses(columns[0].Levels, p.classes.labels)
	if err != nil {
		return err
	}
	test.log.note(notes...)
	for _, level := range columns[0].All {
		p.truth = append(p.truth, classes[int(level)])
	}
	p.test, err = denseMatrix(coding, test.rows, columns[1:])
	return err
}

// matchClasses finds each class of a test table among the known ones. Letter
// case and a final full stop may differ, if that leaves no doubt.
func matchClasses(levels, known []string) (classes []int, notes []string, err error) {
	for _, level := range levels {
		class := slices.Index(known, level)
		alike := slices.DeleteFunc(slices.Clone(known), func(other string) bool { return loosely(other) != loosely(level) })
		switch {
		case class >= 0:
		case len(alike) == 1:
			class, notes = slices.Index(known, alike[0]), append(notes, fmt.Sprintf("the test class %q is taken for %q", level, alike[0]))
		default:
			notes = append(notes, fmt.Sprintf("the test class %q is not in the table, so its rows count as errors", level))
		}
		classes = append(classes, class)
	}
	if slices.Max(classes) < 0 {
		return nil, nil, fmt.Errorf("its classes are %s, but the table's are %s", listNames(levels, 5), listNames(known, 5))
	}
	return classes, notes, nil
}
