package api

import (
	"encoding/base64"
	"net/http"
)

// imageParts returns the question's images as parts of a message, for the API whose parts of text have the type textType.
func (q Question) imageParts(textType string) (parts []object) {
	for _, image := range q.Images {
		kind, data := http.DetectContentType(image), base64.StdEncoding.EncodeToString(image)
		switch url := "data:" + kind + ";base64," + data; {
		case q.Dialect == Anthropic:
			parts = append(parts, object{"type": "image", "source": object{"type": "base64", "media_type": kind, "data": data}})
		case textType == "input_text":
			parts = append(parts, object{"type": "input_image", "image_url": url, "detail": "auto"})
		default:
			parts = append(parts, object{"type": "image_url", "image_url": object{"url": url}})
		}
	}
	return parts
}
