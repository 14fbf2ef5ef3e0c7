# The repository's root is a package too: curious_agent.
build:
  base-paths: [src, ..]
  symlink-install: true
list:
  base-paths: [src, ..]
