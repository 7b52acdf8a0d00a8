package network

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

// A siteIndex numbers sites in order of first appearance. Names with the same
// [table.NormalizeName] are one site.
type siteIndex struct {
	count  int
	byName map[string]uint16 // by spelling and by normalized name
}

// internName returns the number of the site with that name, and adds the site if it is new.
func (x *siteIndex) internName(name string) (uint16, error) {
	if site, ok := x.byName[name]; ok {
		return site, nil
	}
	name = strings.Clone(name)
	normalName := table.NormalizeName(table.NormalizeInteger(name))
	site, ok := x.byName[normalName]
	switch {
	case ok:
	case table.IsMissing(name) && normalName != "na": // NA may be North America
		return 0, fmt.Errorf("found %q, expected the name of a site", name)
	case table.IsSummaryLabel(name):
		return 0, fmt.Errorf("found %q, expected a site; remove a row or column that aggregates the others", name)
	case x.count == maxSites:
		return 0, fmt.Errorf("found more than the limit of %d sites", maxSites)
	default:
		site = uint16(x.count)
		x.count++
	}
	if x.byName == nil {
		x.byName = map[string]uint16{}
	}
	x.byName[name] = site
	x.byName[normalName] = site
	return site, nil
}

// A sampleList holds measurements of ordered site pairs. Each is packed as from, to and
// delay, from the high bits down, so that sorting groups the delays of a pair in order.
type sampleList []uint64

// addSample appends a delay in microseconds, unless it is 0 for unmeasured.
func (l *sampleList) addSample(from, to uint16, delay uint32) {
	if delay != 0 {
		*l = append(*l, uint64(from)<<48|uint64(to)<<32|uint64(delay))
	}
}

// buildMatrix sorts the list, and returns the matrix of each pair's median.
func (l sampleList) buildMatrix(siteCount int) *Matrix {
	m := newMatrix(siteCount)
	slices.Sort(l)
	for len(l) > 0 {
		count := 1
		for count < len(l) && l[count]>>32 == l[0]>>32 {
			count++
		}
		m.getRow(int(l[0] >> 48))[uint16(l[0]>>32)] = (uint32(l[(count-1)/2]) + uint32(l[count/2]) + 1) / 2
		l = l[count:]
	}
	return m
}
