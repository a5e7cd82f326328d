/** Runs Patchbay's daily job from the user's crontab. */
module com.example.cron {
  requires dev.patchbay.api;

  provides dev.patchbay.api.schedule.SchedulerProvider with
      com.example.cron.CronScheduler;
}
