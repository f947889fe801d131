/* Writes the count file when the program exits. */

#ifndef IRWHY_RUNTIME_OUTPUT_H
#define IRWHY_RUNTIME_OUTPUT_H

/* Decides where the file goes. If this is never called, none is written. */
void irwhyPrepareOutput(void);

#endif
