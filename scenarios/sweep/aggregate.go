package sweep

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/dhtsim/dhtsim/scenarios/report"
)

const (
	// pointsPerBatch is the number of points that are aggregated in parallel and then
	// written in order.
	pointsPerBatch = 64

	// maxCurves is the largest point count for which mean curves are kept in memory for
	// the report. No figure could show more.
	maxCurves = 1000
)

// aggregateRecords reads the records in dir and computes the means. It also writes the table
// rows to out, unless out is nil.
func (x *index) aggregateRecords(ctx context.Context, dir string, out *tableWriter) (*report.Sweep, error) {
	sweep := x.newReportSweep()
	baselines, err := x.loadBaselines(ctx, dir)
	if err != nil {
		return nil, err
	}
	var batch [pointsPerBatch]struct {
		point report.Point
		rows  pointRows
	}
	for first := 0; first < len(x.Points); first += pointsPerBatch {
		size := min(pointsPerBatch, len(x.Points)-first)
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i := range size {
			group.Go(func() (err error) {
				b := &batch[i]
				b.rows.reset(out, getPointValues(first+i, sweep.Keys))
				b.point, err = x.aggregatePoint(ctx, dir, first+i, baselines, &b.rows)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		for _, b := range batch[:size] {
			if b.point.RunCount == 0 {
				continue
			}
			if err := b.rows.flush(); err != nil {
				return nil, err
			}
			sweep.Points = append(sweep.Points, b.point)
		}
	}
	return sweep, nil
}

// loadBaselines returns the results of the first point by seed, unless it is the only point.
func (x *index) loadBaselines(ctx context.Context, dir string) (map[int]map[string]float64, error) {
	baselines := map[int]map[string]float64{}
	for seed := 1; seed <= x.SeedCount && len(x.Points) > 1; seed++ {
		r, err := loadRecord(dir, formatRecordName(x.Points[0], seed))
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if r != nil {
			baselines[seed] = r.getResults()
		}
	}
	return baselines, nil
}

func (x *index) aggregatePoint(ctx context.Context, dir string, p int, baselines map[int]map[string]float64, rows *pointRows) (report.Point, error) {
	if p == 0 {
		baselines = nil
	}
	t := newPointAccumulator()
	for seed := 1; seed <= x.SeedCount; seed++ {
		r, err := loadRecord(dir, formatRecordName(x.Points[p], seed))
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return report.Point{}, err
		}
		if r != nil {
			t.add(r, baselines[seed])
			rows.addRun(seed, r)
		}
	}
	point := t.buildPoint(rows.values)
	rows.addPoint(point)
	if len(x.Points) > maxCurves {
		point.Seconds = nil
		point.Curves = nil
		point.Quantiles = nil
	}
	return point, nil
}
