package scenario

import (
	"bytes"
	_ "embed"
	"sync"
	"text/template"

	"github.com/jarengen/jarengen/gen/internal/model"
)

//go:embed glue.tmpl
var glueText string

var glueTemplates = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(glueText)) })

// glue returns the Go that hands a document's generated code, with scripted tasks, to the player.
func glue(u *unit, document *model.Document) ([]byte, error) {
	return render("document", struct {
		*model.Document
		Name, Package string
	}{document, u.name, u.pkg})
}

func render(name string, data any) ([]byte, error) {
	var source bytes.Buffer
	err := glueTemplates().ExecuteTemplate(&source, name, data)
	return source.Bytes(), err
}
