package metric

// A Grid is a matrix of panels that share the figure's axes, legend and colours.
type Grid struct {
	Columns int     `json:"columns"`
	Panels  []Panel `json:"panels"`
}

// A Panel is one chart of a grid.
type Panel struct {
	Title string   `json:"title"`
	Lines []Line   `json:"lines,omitempty"`
	Heat  *HeatMap `json:"heat,omitempty"`
}

// A HeatMap colours cells by value. It has a column for each distinct X and a row for each
// distinct Y, and is blank where there is no cell. The figure's lines are drawn over it in
// the same coordinates.
type HeatMap struct {
	Value Axis   `json:"value"` // colour scale, over the range of the cells' values
	Cells []Cell `json:"cells"`
}

// A Cell is the value at one coordinate of a heat map.
type Cell struct {
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Value float64 `json:"value"`
}

// A Timeline shows bars along the figure's x axis. Lanes are ordered from the top by their
// first bar. Overlapping bars in a lane are stacked.
type Timeline struct {
	Bars      []Bar  `json:"bars"`
	Highlight string `json:"highlight,omitempty"` // legend label of highlighted bars, such as "critical path"
}

// A Bar is a labelled interval in a lane of a timeline.
type Bar struct {
	Lane      string  `json:"lane"`
	Label     string  `json:"label"`
	Start     float64 `json:"start"`
	End       float64 `json:"end"`
	Highlight bool    `json:"highlight,omitempty"`
}

// A Graph is a directed graph, possibly cyclic. It is laid out in layers with its sources
// at the top, and is legible up to about 100 nodes.
type Graph struct {
	Value     Axis             `json:"value"` // colour scale of the nodes
	Nodes     []Node           `json:"nodes"`
	Edges     []Edge           `json:"edges"`
	Shapes    map[Shape]string `json:"shapes,omitempty"`    // legend label of each shape
	Highlight string           `json:"highlight,omitempty"` // legend label of highlighted nodes
}

// A Node is a vertex of a graph. A long label is wrapped, then truncated.
type Node struct {
	Label     string  `json:"label"`
	Shape     Shape   `json:"shape,omitempty"`
	Value     float64 `json:"value"` // from 0 to 1
	Highlight bool    `json:"highlight,omitempty"`
}

// An Edge connects two nodes, given by their indexes.
type Edge struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// A Shape is the outline of a node. The default is [Box].
type Shape string

// The shapes of a node.
const (
	Box     Shape = "box"
	Ellipse Shape = "ellipse"
	Diamond Shape = "diamond"
)
