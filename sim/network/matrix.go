package network

import (
	"cmp"
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

// maxSites bounds a Matrix to 100 MB, and keeps site indexes within 16 bits.
const maxSites = 5000

// A Matrix is a [Latency] of measured delays between sites. Each host is assigned
// to a site uniformly at random.
type Matrix struct {
	siteCount    int
	microseconds []uint32 // one-way delays in row-major order; 0 if unmeasured, until fillGaps
	siteOrder    []uint16 // maps a random draw to a site
	summary      MatrixSummary
}

// A MatrixSummary describes what [ReadMatrix] read.
type MatrixSummary struct {
	SiteCount int
	MedianRTT time.Duration // of the entries between different sites
	// MeasuredFraction is the fraction of site pairs with an entry in either direction.
	MeasuredFraction float64
	Unit             time.Duration // of the entries in the file
}

// Summary returns the description of the matrix.
func (m *Matrix) Summary() MatrixSummary { return m.summary }

func newMatrix(siteCount int) *Matrix {
	return &Matrix{siteCount: siteCount, microseconds: make([]uint32, siteCount*siteCount)}
}

func (m *Matrix) assignHosts(n *Network, seed uint64, hostCount int) {
	n.matrix = m
	n.sites = samplePerHost(seed, positionPurpose, hostCount, func(s *sim.Stream) uint16 { return m.siteOrder[s.IntN(m.siteCount)] })
}

func (m *Matrix) lookupDelay(from, to uint16) (microseconds uint32) {
	return m.microseconds[int(from)*m.siteCount+int(to)]
}

// getRow returns the delays from site, as a slice of the matrix.
func (m *Matrix) getRow(site int) []uint32 { return m.microseconds[site*m.siteCount:][:m.siteCount] }

// sortMeasuredDelays returns the measured delays between different sites in ascending order.
func (m *Matrix) sortMeasuredDelays() []uint32 {
	measured := make([]uint32, 0, len(m.microseconds))
	for from := range m.siteCount {
		for to, delay := range m.getRow(from) {
			if from != to && delay != 0 {
				measured = append(measured, delay)
			}
		}
	}
	slices.Sort(measured)
	return measured
}

// fillGaps replaces an unmeasured delay with that of the opposite direction, or else
// with fallback, and an unmeasured diagonal with the minimum of its row. It returns the
// number of unordered pairs that took fallback.
func (m *Matrix) fillGaps(fallback uint32) (fallbackCount int) {
	for from := range m.siteCount {
		row := m.getRow(from)
		minDelay := ^uint32(0)
		for to := range row {
			if to == from {
				continue
			}
			if row[to] == 0 {
				row[to] = m.getRow(to)[from]
			}
			if row[to] == 0 {
				row[to] = fallback
				fallbackCount++
			}
			minDelay = min(minDelay, row[to])
		}
		row[from] = cmp.Or(row[from], minDelay)
	}
	return fallbackCount
}

// orderSites sorts siteOrder by the sites' delays, so that the same measurements give
// the same run whatever the format of the file, the site names and their order.
func (m *Matrix) orderSites() {
	keys := make([][3]uint64, m.siteCount) // row sum, row sum of squares, column sum
	m.siteOrder = make([]uint16, m.siteCount)
	for from := range m.siteCount {
		m.siteOrder[from] = uint16(from)
		for to, delay := range m.getRow(from) {
			keys[from][0] += uint64(delay)
			keys[from][1] += uint64(delay) * uint64(delay)
			keys[to][2] += uint64(delay)
		}
	}
	slices.SortStableFunc(m.siteOrder, func(a, b uint16) int { return slices.Compare(keys[a][:], keys[b][:]) })
}
