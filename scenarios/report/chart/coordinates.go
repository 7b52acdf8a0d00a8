package chart

import (
	"math"
	"slices"
)

// assignCoordinates sets each vertex's x coordinate close to its neighbours', preserving the
// order in each layer.
func (l *layering) assignCoordinates() {
	maxWidth := graphWidth
	for _, layer := range l.layers {
		_, width := packLayer(layer)
		maxWidth = max(maxWidth, width)
	}
	for sweep := range sweepCount {
		for i := range l.layers {
			if sweep%2 == 1 {
				i = len(l.layers) - 1 - i
			}
			positionLayer(l.layers[i], maxWidth)
		}
	}
	for _, route := range l.routes {
		for bends := route[min(1, len(route)):max(len(route)-1, 0)]; len(bends) > 0; {
			bends = bends[l.alignBends(bends):]
		}
	}
	left := l.nodes[0].x
	right := l.nodes[0].x
	all := slices.Concat(l.layers...)
	for _, v := range all {
		left = min(left, v.x-v.width/2)
		right = max(right, v.x+v.width/2)
	}
	for _, v := range all {
		v.x -= left
	}
	l.width = right - left
}

// packLayer returns the centre offsets and the total width of layer at minimum spacing.
func packLayer(layer []*vertex) (offsets []int, width int) {
	for _, v := range layer {
		halfSize := (v.width + 1) / 2
		offsets = append(offsets, width+halfSize)
		width += 2*halfSize + nodeGap
	}
	return offsets, width - nodeGap
}

// positionLayer minimizes the weighted squared distance to the neighbours, subject to order,
// spacing and maxWidth, with the pool-adjacent-violators algorithm.
func positionLayer(layer []*vertex, maxWidth int) {
	type block struct{ first, sum, weight int }
	var blocks []block
	offsets, width := packLayer(layer)
	for i, v := range layer {
		b := block{i, v.x - offsets[i], 1}
		for _, n := range slices.Concat(v.above, v.below) {
			weight := 4
			if v.width == 0 && n.width == 0 { // keep multi-layer edges straight
				weight = 32
			}
			b.sum += weight * (n.x - offsets[i])
			b.weight += weight
		}
		for len(blocks) > 0 {
			before := blocks[len(blocks)-1]
			if before.sum*b.weight <= b.sum*before.weight {
				break
			}
			blocks = blocks[:len(blocks)-1]
			b = block{before.first, before.sum + b.sum, before.weight + b.weight}
		}
		blocks = append(blocks, b)
	}
	end := len(layer)
	for _, b := range slices.Backward(blocks) {
		for i := b.first; i < end; i++ {
			layer[i].x = min(max(b.sum/b.weight, -maxWidth/2), maxWidth/2-width) + offsets[i]
		}
		end = b.first
	}
}

// alignBends gives one x coordinate to the longest prefix of bends for which that is feasible,
// and returns the prefix length.
func (l *layering) alignBends(bends []*vertex) (count int) {
	minX := math.MinInt
	maxX := math.MaxInt
	sum := 0
	for _, v := range bends {
		left := minX
		right := maxX
		if layer := l.layers[v.layer]; v.rank > 0 {
			left = max(left, layer[v.rank-1].x+(layer[v.rank-1].width+1)/2+nodeGap)
		}
		if layer := l.layers[v.layer]; v.rank+1 < len(layer) {
			right = min(right, layer[v.rank+1].x-(layer[v.rank+1].width+1)/2-nodeGap)
		}
		if left > right {
			break
		}
		minX = left
		maxX = right
		sum += v.x
		count++
	}
	for _, v := range bends[:count] {
		v.x = min(max(sum/count, minX), maxX)
	}
	return max(count, 1)
}
