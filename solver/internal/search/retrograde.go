package search

import (
	"errors"
	"math"
)

// drawn follows unknown, won and lost among the codes of Impartial.outcomes.
const drawn = lost + 1

// Outcome reports whether the player to move wins, and whether neither player
// can force a win. Cycles are allowed, if p leads to finitely many positions.
func (g *Impartial) Outcome(r *Run, p int) (win, draw bool, err error) {
	if g.outcomes.at(p) == unknown {
		if win, err = g.Win(r, p); !errors.Is(err, ErrCycle) {
			return win, false, err
		}
		if err := g.retrograde(r, p); err != nil {
			return false, false, err
		}
	}
	code := g.outcomes.at(p)
	return code == won, code == drawn, nil
}

// A node is a position in a retrograde analysis.
type node struct {
	position int
	code     int8
	open     int32 // its moves that are not yet known to lose
	arrival  int32 // the latest move that leads here, or 0
}

// An arrival is a move, in the list of those that lead to one node.
type arrival struct{ from, earlier int32 }

// nodeBytes covers a node, its doubled copy, and its entry in a map.
const nodeBytes = 120

// retrograde works back from the positions with no move: one that can move to a
// loss is won, one whose moves all lead to wins is lost, and what is left is
// drawn. Time and memory are linear in the number of moves.
func (g *Impartial) retrograde(r *Run, root int) error {
	nodes, arrivals, err := g.explore(r, root)
	if err != nil {
		return err
	}
	var decided []int32
	for i, n := range nodes {
		if n.code == won || n.code == lost {
			decided = append(decided, int32(i))
		}
	}
	for len(decided) > 0 {
		n := nodes[decided[len(decided)-1]]
		decided = decided[:len(decided)-1]
		for a := n.arrival; a != 0; a = arrivals[a].earlier {
			if err := r.Spend(20); err != nil {
				return err
			}
			from := &nodes[arrivals[a].from]
			if from.open--; from.code != unknown {
				continue
			} else if n.code == lost {
				from.code = won
			} else if from.open == 0 {
				from.code = lost
			} else {
				continue
			}
			decided = append(decided, arrivals[a].from)
		}
	}
	for _, n := range nodes {
		if n.code == unknown {
			n.code = drawn
		}
		g.outcomes.set(n.position, int(n.code))
	}
	return nil
}

// explore finds the positions that root leads to, breadth first, as far as
// those whose outcome is known.
func (g *Impartial) explore(r *Run, root int) (nodes []node, arrivals []arrival, err error) {
	nodes, arrivals = []node{{position: root}}, []arrival{{}}
	index := map[int]int32{root: 0}
	var options []int
	for i := 0; i < len(nodes); i++ {
		p := nodes[i].position
		if nodes[i].code = int8(g.outcomes.at(p)); nodes[i].code != unknown {
			continue
		}
		if options, err = g.Positions.Options(r, p, options[:0], nil); err != nil {
			return nil, nil, err
		}
		bytes := g.Positions.Bytes() + g.Bytes() + int64(nodeBytes*len(nodes)+24*(len(arrivals)+len(options)))
		if !r.Fits(float64(bytes)) || len(arrivals)+len(options) > math.MaxInt32 {
			return nil, nil, r.TooLarge("the %d positions that %s leads to, so far as %s,",
				len(nodes), g.Positions.Describe(root), g.Positions.Describe(p))
		}
		if nodes[i].open = int32(len(options)); len(options) == 0 && g.Misere {
			nodes[i].code = won
		} else if len(options) == 0 {
			nodes[i].code = lost
		}
		for _, option := range options {
			j, met := index[option]
			if !met {
				j = int32(len(nodes))
				index[option], nodes = j, append(room(nodes, 1), node{position: option})
			}
			arrivals = append(room(arrivals, 1), arrival{int32(i), nodes[j].arrival})
			nodes[j].arrival = int32(len(arrivals) - 1)
		}
		if r.due(50 * len(options)) {
			// The share of the nodes that is explored nears 1 long before the end.
			if err := r.estimate(math.Pow(float64(i)/float64(len(nodes)), 64)); err != nil {
				return nil, nil, err
			}
		}
	}
	return nodes, arrivals, nil
}
