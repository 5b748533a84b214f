#ifndef CONSUMER_OFFSET_H
#define CONSUMER_OFFSET_H

#define OFFSET 100

#endif
