package authoring

import (
	"io/fs"
	"strings"
	"text/template"
)

// Render fills in one of the templates in the folder "templates" of files; they can use each other.
// The templates are part of the program, so a fault in one panics.
func Render(files fs.FS, name string, data any) string {
	functions := template.FuncMap{"mark": func() string { return Mark }, "join": strings.Join, "indent": Indent}
	var text strings.Builder
	if err := template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/*")).ExecuteTemplate(&text, name, data); err != nil {
		panic(err)
	}
	return text.String()
}
