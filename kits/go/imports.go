// Package hermit holds all that a hermit can ask of its wearer, and a tool loop
// on top of that. A shell imports only the functions that its program calls.
package hermit

import (
	"os"
	"unsafe"
)

// BufferBytes is the most that a request or a reply can hold. It is buffer_bytes in card.json.
const BufferBytes = 2 << 20

// The host reads a request from this buffer and writes its reply over it.
var buffer [BufferBytes]byte

// Infer returns the model's reply. The model remembers nothing of earlier calls.
func Infer(text string) string { return received(infer(sent(text))) }

// HTTPGet returns the body as text, or "ERROR: ..." if there is none to give.
func HTTPGet(url string) string { return received(httpGet(sent(url))) }

// QueryFirstRows is Query for a preview. It gives the rows that fit one reply, and "truncated": true if there are more.
func QueryFirstRows(sql string) string { return received(query(sent(sql))) }

//go:wasmimport env infer
func infer(request unsafe.Pointer, length int32) (replyLength int32)

//go:wasmimport env http_get
func httpGet(request unsafe.Pointer, length int32) (replyLength int32)

//go:wasmimport env query
func query(request unsafe.Pointer, length int32) (replyLength int32)

func sent(request string) (unsafe.Pointer, int32) {
	if len(request) > BufferBytes {
		stop("a request does not fit the buffer; send less")
	}
	return unsafe.Pointer(&buffer[0]), int32(copy(buffer[:], request))
}

func received(length int32) string {
	if length < 0 || length > BufferBytes {
		stop("the host's reply does not fit the buffer; check buffer_bytes in the card")
	}
	return string(buffer[:length])
}

func stop(reason string) {
	os.Stderr.WriteString("hermit: " + reason + "\n")
	os.Exit(1)
}
