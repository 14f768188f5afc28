package commitlog

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/cometmq/cometmq/store/internal/fault"
)

// The byte layouts are set out in docs/log-format.md.
const (
	// EntryHeaderBytes is what an entry takes in the log besides its data.
	EntryHeaderBytes = 33
	// MaxDataBytes bounds one entry's data.
	MaxDataBytes = 1 << 30

	segmentHeaderBytes = 40
	segmentMagic       = "COMETLOG"
	segmentSuffix      = ".log"
	markBytes          = 13
	markName           = "synced"

	// unknownLag stands for more unsynced bytes than an entry's header can count.
	unknownLag = math.MaxUint32
)

var order = binary.LittleEndian

func segmentName(position uint64) string { return fmt.Sprintf("%020d%s", position, segmentSuffix) }

func parseSegmentName(name string) (position uint64, ok bool) {
	position, err := strconv.ParseUint(strings.TrimSuffix(name, segmentSuffix), 10, 64)
	return position, err == nil && name == segmentName(position)
}

// segmentHeader starts each segment file.
type segmentHeader struct {
	// start is the point before the segment's first entry.
	start Point
	// salt is random, so that no message body can pass for an entry when recovery searches a tail.
	salt uint32
}

func (h segmentHeader) encode() []byte {
	b := append(make([]byte, 0, segmentHeaderBytes), segmentMagic...)
	b = order.AppendUint64(b, h.start.Position)
	b = order.AppendUint64(b, h.start.Index)
	b = order.AppendUint64(b, h.start.Term)
	b = order.AppendUint32(b, h.salt)
	return order.AppendUint32(b, fault.Sum(b))
}

func parseSegmentHeader(b []byte) (segmentHeader, bool) {
	if len(b) < segmentHeaderBytes || string(b[:8]) != segmentMagic || order.Uint32(b[36:]) != fault.Sum(b[:36]) {
		return segmentHeader{}, false
	}
	start := Point{Position: order.Uint64(b[8:]), Index: order.Uint64(b[16:]), Term: order.Uint64(b[24:])}
	return segmentHeader{start: start, salt: order.Uint32(b[32:])}, true
}

// entryHeader precedes each entry's data.
type entryHeader struct {
	dataSum uint32
	size    uint32
	// lag counts the bytes before this entry that were not yet synced when it was written.
	lag       uint32
	index     uint64
	term      uint64
	entryType uint8
}

// seal ties a header's checksum to its segment and its place.
func (h segmentHeader) seal(fields []byte, position uint64) uint32 {
	return fault.Sum(fields) ^ h.salt ^ uint32(position)
}

func (h segmentHeader) appendEntryHeader(b []byte, e Entry, position, synced uint64) []byte {
	at := len(b)
	b = order.AppendUint32(b, 0)
	b = order.AppendUint32(b, fault.Sum(e.Data))
	b = order.AppendUint32(b, uint32(len(e.Data)))
	b = order.AppendUint32(b, uint32(min(position-synced, unknownLag)))
	b = order.AppendUint64(b, e.Index)
	b = order.AppendUint64(b, e.Term)
	b = append(b, e.Type)
	order.PutUint32(b[at:], h.seal(b[at+4:], position))
	return b
}

func (h segmentHeader) parseEntryHeader(b []byte, position uint64) (entryHeader, bool) {
	if len(b) < EntryHeaderBytes || order.Uint32(b) != h.seal(b[4:EntryHeaderBytes], position) {
		return entryHeader{}, false
	}
	return entryHeader{
		dataSum:   order.Uint32(b[4:]),
		size:      order.Uint32(b[8:]),
		lag:       order.Uint32(b[12:]),
		index:     order.Uint64(b[16:]),
		term:      order.Uint64(b[24:]),
		entryType: b[32],
	}, true
}

// parseEntry reads the entry that follows a point from b, which starts there. It does not check
// the data against the header's sum.
func (h segmentHeader) parseEntry(b []byte, after Point) (Entry, entryHeader, bool) {
	header, ok := h.parseEntryHeader(b, after.Position)
	if !ok || header.index != after.Index+1 || uint64(header.size) > uint64(len(b)-EntryHeaderBytes) {
		return Entry{}, entryHeader{}, false
	}
	end := EntryHeaderBytes + int(header.size)
	return Entry{Index: header.index, Term: header.term, Type: header.entryType, Data: b[EntryHeaderBytes:end:end]}, header, true
}

// mark is the content of the file that says how far the log has been synced.
type mark struct {
	position uint64
	// cutting says that everything from position on is being erased.
	cutting bool
}

func (m mark) appendTo(b []byte) []byte {
	at := len(b)
	b = append(order.AppendUint64(b, m.position), 0)
	if m.cutting {
		b[at+8] = 1
	}
	return order.AppendUint32(b, fault.Sum(b[at:]))
}

// parseMark gives the zero mark, which claims nothing, for a torn or damaged file.
func parseMark(b []byte) mark {
	if len(b) < markBytes || order.Uint32(b[9:]) != fault.Sum(b[:9]) {
		return mark{}
	}
	return mark{position: order.Uint64(b), cutting: b[8] == 1}
}
