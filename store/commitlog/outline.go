package commitlog

import "sort"

const (
	outlineStepBytes = 64 << 10
	// outlinedSegments is how many of the newest segments keep their outlines.
	outlinedSegments = 2
)

// outline lets a segment find an entry by index without a walk from its start. It is filled in
// on demand, and dropped as the segment grows old.
type outline struct {
	// points has the segment's start, the point after each term's first entry, and one every
	// outlineStepBytes. So an entry has the term of the last point at or before its index.
	points []Point
	// reach is how far the segment has been outlined.
	reach Point
}

func (o *outline) add(e Entry) bool {
	o.reach = o.reach.After(e)
	if last := o.points[len(o.points)-1]; e.Term != last.Term || o.reach.Position-last.Position >= outlineStepBytes {
		o.points = append(o.points, o.reach)
	}
	return true
}

// nearest returns a point at or shortly before the end of an entry, in the same term.
func (s *segment) nearest(index, end uint64) (Point, error) {
	s.outlineMu.Lock()
	defer s.outlineMu.Unlock()
	o := &s.outline
	if o.points == nil {
		*o = outline{points: []Point{s.start}, reach: s.start}
	}
	if o.reach.Index < index {
		if _, err := s.walk(o.reach, end, false, func(e Entry) bool { return e.Index <= index && o.add(e) }); err != nil {
			return Point{}, err
		}
	}
	if o.reach.Index <= index {
		return o.reach, nil
	}
	return o.points[sort.Search(len(o.points), func(i int) bool { return o.points[i].Index > index })-1], nil
}

// noteAppended keeps the outline of the segment being written complete, so that Raft's questions
// about recent entries touch no mapped page.
func (s *segment) noteAppended(from Point, entries []Entry) {
	s.outlineMu.Lock()
	defer s.outlineMu.Unlock()
	o := &s.outline
	if o.points == nil {
		*o = outline{points: []Point{s.start}, reach: s.start}
	}
	if o.reach == from {
		for _, e := range entries {
			o.add(e)
		}
	}
}

func (s *segment) dropOutline() {
	s.outlineMu.Lock()
	defer s.outlineMu.Unlock()
	s.outline = outline{}
}
