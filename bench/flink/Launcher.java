import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.table.api.TableEnvironment;

/** Takes a file of settings, then SQL scripts to run in turn. Prints the milliseconds of the last job. */
void main(String[] arguments) throws Exception {
  var settings = new Properties();
  settings.load(Files.newBufferedReader(Path.of(arguments[0])));
  long milliseconds = 0;
  for (int script = 1; script < arguments.length; script++) {
    var tables = TableEnvironment.create(ConfigurationUtils.createConfiguration(settings));
    for (String statement : Files.readString(Path.of(arguments[script])).split(";\n")) {
      var job = tables.executeSql(statement).getJobClient();
      if (job.isPresent()) milliseconds = job.get().getJobExecutionResult().get().getNetRuntime();
    }
  }
  IO.println(milliseconds);
  System.exit(0);
}
