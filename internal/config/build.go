package config

import "time"

// Build is one way of building operators for the NPU.
type Build struct {
	Paths       []string          `yaml:"paths" check:"glob" required:"true" doc:"Globs of the operators that this build makes. The first build that matches is used."`
	Dir         string            `yaml:"dir" check:"path" doc:"Where the command runs, from the top of the repository. By default the kernel root."`
	Command     string            `yaml:"command" check:"shell" doc:"A bash command; $SOC_VERSION holds the chip, $OPDEV_SOC_FAMILY its family as an OpDef names it, and $OPDEV_OPERATORS the operators to build, with commas."`
	Env         map[string]string `yaml:"env" check:"shell" doc:"Variables for the build."`
	Wheel       string            `yaml:"wheel" check:"glob" doc:"A glob of the wheel that it makes, from dir."`
	Library     string            `yaml:"library" check:"glob" doc:"A glob of the shared library that it makes, from dir."`
	Package     string            `yaml:"package" check:"glob" doc:"A glob of the custom package that it makes, a .run file, from dir. opdev installs it into a scratch folder."`
	PythonPath  string            `yaml:"python_path" check:"path" doc:"The folder to import from, from dir."`
	ImportPaths []string          `yaml:"import_paths" check:"path" doc:"More folders to import from, inside the wheel or python_path: those of extensions that are imported by their bare name."`
	Imports     []string          `yaml:"imports" doc:"Modules whose import registers the operators."`
	Timeout     time.Duration     `yaml:"timeout" doc:"The build's time limit, such as 45m."`
}

// Test is a command that tests some operators on the NPU.
type Test struct {
	Operators []string      `yaml:"operators" check:"glob" required:"true" doc:"Globs of operator names or paths."`
	Command   string        `yaml:"command" check:"shell" required:"true" doc:"A bash command, run at the top of the repository."`
	Devices   int           `yaml:"devices" min:"1" doc:"How many devices it needs."`
	Timeout   time.Duration `yaml:"timeout" doc:"The time limit, such as 20m."`
	Script    bool          `yaml:"script" doc:"The command is neither pytest nor unittest, and its exit status is its one test."`
}
