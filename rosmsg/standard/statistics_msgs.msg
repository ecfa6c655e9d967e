================================================================================
MSG: statistics_msgs/MetricsMessage
string measurement_source_name
string metrics_source
string unit
builtin_interfaces/Time window_start
builtin_interfaces/Time window_stop
StatisticDataPoint[] statistics
================================================================================
MSG: statistics_msgs/StatisticDataPoint
uint8 data_type
float64 data
================================================================================
MSG: statistics_msgs/StatisticDataType
uint8 STATISTICS_DATA_TYPE_UNINITIALIZED=0
uint8 STATISTICS_DATA_TYPE_AVERAGE=1
uint8 STATISTICS_DATA_TYPE_MINIMUM=2
uint8 STATISTICS_DATA_TYPE_MAXIMUM=3
uint8 STATISTICS_DATA_TYPE_STDDEV=4
uint8 STATISTICS_DATA_TYPE_SAMPLE_COUNT=5
