package dht

// A bootstrapServer gives a joining node its first contact. It lists only
// reachable nodes whose join lookup has completed: a node that is still joining
// has an empty routing table, and nodes that bootstrap from it would form a
// separate network.
type bootstrapServer struct {
	nodes     []*Node
	positions []int32 // by host: 1 + its index in nodes, or 0 if it is not registered
}

func newBootstrapServer(hostCount int) bootstrapServer {
	return bootstrapServer{positions: make([]int32, hostCount)}
}

// registerNode adds n, unless it is unreachable or already registered.
func (s *bootstrapServer) registerNode(n *Node) {
	if n.Reachable() && s.positions[n.Host()] == 0 {
		s.nodes = append(s.nodes, n)
		s.positions[n.Host()] = int32(len(s.nodes))
	}
}

// unregisterNode removes n, if it is registered.
func (s *bootstrapServer) unregisterNode(n *Node) {
	position := s.positions[n.Host()]
	if position == 0 {
		return
	}
	last := s.nodes[len(s.nodes)-1]
	s.nodes[position-1] = last
	s.nodes = s.nodes[:len(s.nodes)-1]
	s.positions[last.Host()] = position
	s.positions[n.Host()] = 0
}

// sampleContact returns the ID of a uniformly random registered node other than
// n, or false if there is none. It draws from the random stream of n.
func (s *bootstrapServer) sampleContact(n *Node) (ID, bool) {
	otherCount := len(s.nodes) - int(min(s.positions[n.Host()], 1))
	if otherCount == 0 {
		return 0, false
	}
	if contact := s.nodes[n.protocolRandom.IntN(otherCount)]; contact != n {
		return contact.ID(), true
	}
	return s.nodes[otherCount].ID(), true
}
