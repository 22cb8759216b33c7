#!/bin/sh
if [ "$2" = -m ]; then
    printf '\tNPU ID  Chip ID  Chip Logic ID  Chip Name\n'
    printf '\t%s  0  %s  Ascend 910B3\n\t%s  1  -  Mcu\n' 4 0 4 6 1 6
    exit
fi
echo '| NPU   Name  | Health       | Power(W)   Temp(C)           Hugepages-Usage(page) |'
echo '| Chip        | Bus-Id       | AICore(%)  Memory-Usage(MB)  HBM-Usage(MB)         |'
for npu in 4 6; do
    echo "| $npu     910B3 | OK           | 90.0       40                0 / 0                 |"
    echo "| 0           | 0000:0$npu:00.0 | 0          0 / 0             3000 / 65536          |"
done
