package result_test

import (
	"fmt"
	"log"
	"os"

	"github.com/ascend-opdev/opdev/result"
)

func ExampleRead() {
	file, err := os.Open("testdata/v1.json")
	if err != nil {
		log.Fatal(err)
	}
	res, err := result.Read(file)
	file.Close()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Verdict, "on", res.Devices())
	for _, op := range res.Operators {
		for _, stage := range op.Stages() {
			if stage.Status == result.Fail {
				fmt.Printf("%s, %s: %s\n", op.Name, stage.Name, stage.Reason)
			}
		}
	}
	// Output:
	// fail on [npu]
	// gelu, build: it does not compile
}
