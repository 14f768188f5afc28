package vfs

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
)

// ErrPowerLost is what every operation on a Mem returns once its power is cut.
var ErrPowerLost = errors.New("power lost")

const sectorBytes = 512

// OpKind names a kind of operation.
type OpKind string

// The operations that a hook sees.
const (
	OpOpen     OpKind = "open"
	OpStat     OpKind = "stat"
	OpRead     OpKind = "read"
	OpMap      OpKind = "map"
	OpCreate   OpKind = "create"
	OpWrite    OpKind = "write"
	OpTruncate OpKind = "truncate"
	OpAllocate OpKind = "allocate"
	OpSync     OpKind = "sync"
	OpSyncDir  OpKind = "syncdir"
	OpRemove   OpKind = "remove"
	OpRename   OpKind = "rename"
	OpMkdir    OpKind = "mkdir"
)

// Changes reports whether operations of this kind change what is, or will be, on the disk.
func (k OpKind) Changes() bool { return k != OpOpen && k != OpStat && k != OpRead && k != OpMap }

// Op is an operation that is about to run.
type Op struct {
	Kind OpKind
	Path string
}

// Inject has hook called before each operation; nil takes it away. The hook may block, to stall
// the operation, or return an error such as syscall.EIO or syscall.ENOSPC, to fail it.
func (m *Mem) Inject(hook func(Op) error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.hook = hook
}

// SetCapacity sets the size of the disk. Growing a file past it fails with syscall.ENOSPC.
func (m *Mem) SetCapacity(bytes int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.capacity = bytes
}

// Changes counts the changing operations so far: the points at which the power can be cut.
func (m *Mem) Changes() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.changes
}

// CutPowerAfter lets n more changing operations run. The next one, and all after it, fail.
func (m *Mem) CutPowerAfter(n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cutAt = m.changes + n + 1
}

// CutPower makes every operation fail from now on. Mappings stay usable.
func (m *Mem) CutPower() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.dead = true
}

// PowerLost reports whether the power has been cut.
func (m *Mem) PowerLost() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.dead
}

func (m *Mem) do(kind OpKind, name string, action func() error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if hook := m.hook; hook != nil && !m.dead {
		err := func() error {
			m.mu.Unlock()
			defer m.mu.Lock()
			return hook(Op{kind, name})
		}()
		if err != nil {
			return pathError(string(kind), name, err)
		}
	}
	if kind.Changes() && !m.dead {
		m.changes++
		m.dead = m.changes == m.cutAt
	}
	if m.dead {
		return pathError(string(kind), name, ErrPowerLost)
	}
	return pathError(string(kind), name, action())
}

// Crash cuts the power and returns the disk as the next boot finds it. Seed 0 loses everything
// that was not synced. Any other seed picks, for each unsynced write and name, whether it is lost,
// kept or torn. It may be called again with other seeds.
func (m *Mem) Crash(seed uint64) *Mem {
	after := m.Kill()
	luck := rand.New(rand.NewPCG(seed, 0))
	keeps := func() bool { return seed != 0 && luck.IntN(2) == 0 }
	for _, change := range after.unsynced {
		if keeps() {
			change.persist()
		}
	}
	after.unsynced = nil
	after.root.reboot(keeps, luck)
	return after
}

func (n *node) reboot(keeps func() bool, luck *rand.Rand) {
	if n.children == nil {
		data := n.survivingBytes(keeps, luck)
		n.content = content{data: slices.Clip(data), synced: bytes.Clone(data)}
		return
	}
	clear(n.children)
	for _, name := range slices.Sorted(maps.Keys(n.durable)) {
		if child := n.durable[name].node; child != nil {
			n.children[name] = child
			child.reboot(keeps, luck)
		}
	}
}

func (c *content) survivingBytes(keeps func() bool, luck *rand.Rand) []byte {
	file := c.synced
	keepSomeSectors := func(w write) {
		for len(w.data) > 0 {
			n := min(len(w.data), sectorBytes-int(w.offset%sectorBytes))
			if keeps() {
				file = write{w.offset, w.data[:n]}.applyTo(file)
			}
			w = write{w.offset + int64(n), w.data[n:]}
		}
	}
	for _, w := range c.unsynced {
		switch {
		case keeps():
			file = w.applyTo(file)
		case w.data == nil:
		case keeps():
			keepSomeSectors(w)
		case keeps():
			file = write{w.offset, w.data[:luck.IntN(len(w.data))]}.applyTo(file)
		}
	}
	return file
}

// Kill is kill -9: m stops working, and the next process gets the returned file system, in which
// every write is visible and the unsynced ones are still at the mercy of a Crash.
func (m *Mem) Kill() *Mem {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.dead = true
	copies := nodeCopies{}
	after := NewMem()
	after.root, after.sequence, after.capacity = copies.of(m.root), m.sequence, m.capacity
	for _, change := range m.unsynced {
		links := make([]link, len(change.links))
		for i, l := range change.links {
			links[i] = link{copies.of(l.dir), l.name, copies.of(l.node)}
		}
		after.unsynced = append(after.unsynced, nameChange{change.sequence, links})
	}
	return after
}

type nodeCopies map[*node]*node

func (copies nodeCopies) of(n *node) *node {
	if n == nil || copies[n] != nil {
		return copies[n]
	}
	if n.children == nil {
		copies[n] = &node{content: content{
			data:     slices.Clip(bytes.Clone(n.data)),
			synced:   bytes.Clone(n.synced),
			unsynced: slices.Clone(n.unsynced),
		}}
		return copies[n]
	}
	dir := newDir()
	copies[n] = dir
	for name, child := range n.children {
		dir.children[name] = copies.of(child)
	}
	for name, entry := range n.durable {
		dir.durable[name] = durableName{copies.of(entry.node), entry.sequence}
	}
	return dir
}

// WriteFile plants a file for a test, and syncs it. Its name is not durable until SyncDir.
func (m *Mem) WriteFile(name string, data []byte) error {
	return WriteStream(m, name, writeAll(data))
}
