"""What joins the library to the simulator and to the operating system."""
