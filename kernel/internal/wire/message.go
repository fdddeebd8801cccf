package wire

import (
	"bytes"
	"crypto/hmac"
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"
)

// Version is that of the Jupyter protocol.
const Version = "5.5"

const delimiter = "<IDS|MSG>"

// A Message is one that a client sent, with a good signature.
type Message struct {
	Type    string
	Content json.RawMessage
	Size    int // in bytes

	id, parentID string
	header       []byte   // as sent, to be the parent of what it causes
	routing      [][]byte // frames before the delimiter
	from         *peer
	port         *port
}

// Answers reports whether m may be the answer to the question with the given
// ID, asked for a request. Clients name either as the parent, or nothing.
func (m *Message) Answers(question string, request *Message) bool {
	return m.parentID == "" || m.parentID == question || m.parentID == request.id
}

var hashes = map[string]func() hash.Hash{
	"": sha256.New, "hmac-sha256": sha256.New, "hmac-sha224": sha256.New224,
	"hmac-sha384": sha512.New384, "hmac-sha512": sha512.New, "hmac-sha1": sha1.New, "hmac-md5": md5.New,
}

// rememberedSignatures is how many of the latest messages cannot be replayed, at least.
const rememberedSignatures = 1 << 20

// A codec signs what the kernel sends and verifies what it receives.
type codec struct {
	key     []byte // empty: nothing is signed
	hash    func() hash.Hash
	session string
	sent    atomic.Uint64

	mu            sync.Mutex
	recent, older map[[16]byte]struct{}
}

func newCodec(c Connection) (*codec, error) {
	h := hashes[c.SignatureScheme]
	if h == nil {
		return nil, fmt.Errorf("the signature scheme %q is not supported; use hmac-sha256", c.SignatureScheme)
	}
	return &codec{key: []byte(c.Key), hash: h, session: rand.Text(), recent: map[[16]byte]struct{}{}}, nil
}

func (c *codec) signature(parts [][]byte) []byte {
	if len(c.key) == 0 {
		return nil
	}
	mac := hmac.New(c.hash, c.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return mac.Sum(nil)
}

// WithMetadata is the content of a message whose metadata is not empty.
type WithMetadata struct{ Content, Metadata any }

// encode returns a new message's ID and frames. Content must have a JSON form.
func (c *codec) encode(routing [][]byte, parent *Message, msgType string, content any) (id string, frames [][]byte) {
	id = c.session + "_" + strconv.FormatUint(c.sent.Add(1), 10)
	header := mustJSON(map[string]string{
		"msg_id": id, "msg_type": msgType, "session": c.session, "username": "kernel", "version": Version,
		"date": time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"),
	})
	metadata := []byte("{}")
	if both, ok := content.(WithMetadata); ok {
		content, metadata = both.Content, mustJSON(both.Metadata)
	}
	parts := [][]byte{header, []byte("{}"), metadata, mustJSON(content)}
	if parent != nil {
		parts[1] = parent.header
	}
	return id, slices.Concat(routing, [][]byte{[]byte(delimiter), hex.AppendEncode(nil, c.signature(parts))}, parts)
}

func mustJSON(v any) []byte {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}

func (c *codec) decode(frames [][]byte) (*Message, error) {
	at := slices.IndexFunc(frames, func(f []byte) bool { return string(f) == delimiter })
	if at < 0 || len(frames) < at+6 {
		return nil, errors.New("it lacks some of its parts")
	}
	parts := frames[at+2 : at+6]
	if len(c.key) > 0 {
		want := c.signature(parts)
		if !hmac.Equal(frames[at+1], hex.AppendEncode(nil, want)) {
			return nil, errors.New("its signature is wrong")
		}
		if !c.firstUse([16]byte(want)) {
			return nil, errors.New("it was received before")
		}
	}
	var header struct {
		Type string `json:"msg_type"`
		ID   string `json:"msg_id"`
	}
	var parent struct {
		ID string `json:"msg_id"`
	}
	// The header goes out again to every subscriber, whose parser may be stricter.
	if json.Unmarshal(parts[0], &header) != nil || header.Type == "" || header.ID == "" ||
		len(parts[0]) > maxSmallMessage || !utf8.Valid(parts[0]) {
		return nil, errors.New("its header is malformed")
	}
	if json.Unmarshal(parts[1], &parent) != nil || !json.Valid(parts[2]) || !json.Valid(parts[3]) {
		return nil, errors.New("it is not JSON")
	}
	return &Message{
		Type: header.Type, Content: parts[3], Size: sizeOf(frames),
		id: header.ID, parentID: parent.ID, header: parts[0], routing: slices.Clone(frames[:at]),
	}, nil
}

func (c *codec) firstUse(signature [16]byte) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, recent := c.recent[signature]
	if _, older := c.older[signature]; recent || older {
		return false
	}
	if len(c.recent) == rememberedSignatures {
		c.older, c.recent = c.recent, map[[16]byte]struct{}{}
	}
	c.recent[signature] = struct{}{}
	return true
}

// sizeOf is about the memory that frames take.
func sizeOf(frames [][]byte) (size int) {
	for _, f := range frames {
		size += len(f) + 32
	}
	return size
}
